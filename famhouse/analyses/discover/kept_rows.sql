-- The members of the split groups that have not changed, as the run's last result has them.
select
    unchanged.parent, member, aligned, inserted, subgroup as label,
    coalesce(is_representative, false) as is_representative, shuffled_llr
from unchanged
join (from store.alignment_rows where source = 'run:' || $run) on alignment = $run || '/' || unchanged.parent
left join (select member, subgroup, is_representative from store.subgroups where run = $run) using (member)
left join (select subfamily as subgroup, shuffled_llr from store.subfamilies where run = $run) using (subgroup)
