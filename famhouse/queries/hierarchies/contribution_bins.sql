-- A histogram for each contrast on the path to a node, and one for their sum, of what its subtree's members contribute.
with supergroups as (
    select supergroup as node from supergroup_llrs where run = $run and hierarchy = $hierarchy and node = $node
),

paths as (
    select member, node, llr from path_llrs where run = $run and hierarchy = $hierarchy
    qualify bool_or(node = $node) over (partition by member)
),

contributions as (
    select depth, 'Contrast of ' || node as panel, paths.llr
    from paths
    join (select node, depth from node_llrs where run = $run and hierarchy = $hierarchy) using (node)
    semi join supergroups using (node)
    union all
    select -1, 'All contrasts', sum(llr) from paths group by member
),

-- Zero is always the edge of a bin.
widths as (
    select *, greatest(max(llr) over panels - min(llr) over panels, 10) / 40 as width
    from contributions
    window panels as (partition by depth)
)

select panel, floor(llr / width) * width as low, low + width as high, count(*) as members
from widths
group by depth, panel, low, width
order by depth, low
