with nodes as (
    select node, patterns, is_supported from node_llrs where run = $run and hierarchy = $hierarchy
),

subtree as (
    select node from supergroup_llrs where run = $run and hierarchy = $hierarchy and supergroup = $node
),

-- Nearly every member counts against a node that has no support, so those say nothing of any one. Against
-- a weak node, one chance mismatch is enough.
paths as (
    select
        member, count(*) as levels, count(*) filter (llr < 0 and matches < 0.75 * patterns) as levels_failed,
        min({'llr': llr, 'node': node, 'matches': matches, 'patterns': patterns}) as weakest
    from path_llrs
    join nodes using (node)
    where run = $run and hierarchy = $hierarchy and is_supported
    group by member
)

select
    member, node, assigned_node, llr, percentile, levels_failed, levels,
    weakest.node as weakest_node, weakest.llr as weakest_llr, weakest.matches, weakest.patterns
from member_llrs
left join paths using (member)
where run = $run and hierarchy = $hierarchy
    and (levels_failed > 0 or percentile <= $percentile or assigned_node is null or node <> assigned_node)
    and ($node is null or node in (from subtree) or assigned_node in (from subtree))
order by weakest_llr nulls first, member
