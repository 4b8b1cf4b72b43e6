-- One row per member, with its path from the root: by its label, or else as a run assigned it.
with recursive nodes as (
    -- A node whose own name is not unique is named by its whole path.
    select node, parent, regexp_extract(node, '[^/]*$') as part from hierarchy_nodes where hierarchy = $hierarchy
),

paths as (
    select node, part as path from nodes where parent is null
    union all
    select nodes.node, ltrim(path || '/' || part, '/') from paths join nodes on nodes.parent = paths.node
),

placed as (
    select member, node from hierarchy_members where hierarchy = $hierarchy and $run is null
    union all
    select member, assigned_node from member_llrs where hierarchy = $hierarchy and run = $run
)

select member, path, taxid, phylum
from placed
join paths using (node)
left join (select member, taxid, phylum from hierarchy_members where hierarchy = $hierarchy) using (member)
order by path, member
