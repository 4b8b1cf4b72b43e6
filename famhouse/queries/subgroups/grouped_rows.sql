-- A run's members with their rows. One that has left the alignment since has none.
select member, subgroup, is_dropout, aligned, sequence
from store.subgroups
left join store.alignment_rows using (alignment, member)
where run = $run
