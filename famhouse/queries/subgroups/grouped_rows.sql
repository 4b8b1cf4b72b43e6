-- A run's members with their rows. One that has left the alignment since has none.
select
    alignment, member, subgroup, is_dropout, is_representative, aligned, coalesce(inserted, aligned) as a3m, sequence,
    described.description
from store.subgroups
left join store.alignment_rows using (alignment, member)
left join (from store.member_descriptions where run = $run) as described using (run, member)
where run = $run
