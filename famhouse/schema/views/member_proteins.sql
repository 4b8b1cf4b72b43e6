-- One row per member of an alignment and protein that it is, or is a piece of.
select alignment, member, genome, protein, start, stop
from store.member_sequences
union all
select run, member, genome, protein, start, stop
from store.aligned_sets
join store.member_sequences using (alignment)
