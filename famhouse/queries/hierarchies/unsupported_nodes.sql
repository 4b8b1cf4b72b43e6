with nodes as (
    select * from node_llrs where run = $run and hierarchy = $hierarchy
)

select
    nodes.node, nodes.parent, nodes.members, nodes.patterns, nodes.labelled_llr, nodes.llr,
    case
        when nodes.members = 0 then 'it has no members'
        when nodes.members = 1 then 'one sequence cannot show which residues matter'
        when nodes.members = above.members then 'its parent has no other members to contrast it with'
        when nodes.is_supported then 'it is supported only once members have moved'
        when nodes.patterns = 0 and nodes.labelled_llr = 0 then 'no column sets it apart'
        when nodes.llr <= 0 then 'its patterns do not outweigh its prior'
        when nodes.patterns < 5 then 'it has too few patterns'
        else 'it gains no more than as many random sequences do'
    end as reason
from nodes
left join nodes as above on above.node = nodes.parent
where not nodes.is_supported or nodes.labelled_llr <= 0
order by nodes.is_supported, nodes.labelled_llr, nodes.ordinal
