-- The subgroups as a hierarchy: a root, and under it a node for each. Dropouts stay at the root.
select $run as hierarchy, 'root' as node, null as parent, 0 as depth, $alignment as description
union all
select $run, subgroup, 'root', 1, coalesce(description, 'Subgroup of ' || member)
from named
left join (from store.subgroup_descriptions where run = $run) using (subgroup)
where is_representative and not is_dropout
