-- One row per member of an alignment, or of a set of sequences that is not aligned.
select alignment, member, aligned, sequence, ordinal, description
from store.alignment_rows
