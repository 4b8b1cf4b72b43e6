-- The subgroups as a hierarchy: a root, and under it a node for each.
select $run as hierarchy, 'root' as node, null as parent, 0 as depth, $alignment as description
union all
select $run, subgroup, 'root', 1, if(is_dropout, 'Dropouts like ', 'Subgroup of ') || member
from named
where is_representative
