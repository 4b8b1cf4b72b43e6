-- One row per run, member of its family, and protein of the warehouse that the member is or is a piece of.
select run, subgroup, member, genome, protein, start, stop, is_dropout
from store.subgroups
join member_proteins using (alignment, member)
