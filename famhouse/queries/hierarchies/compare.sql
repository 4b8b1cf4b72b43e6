-- One row per node of each of two hierarchies (side 1 and side 2), with its best matches in the other.
with recursive sides (side, hierarchy) as (
    values (1, $first), (2, $second)
),

nodes as (
    select side, hierarchy, node, parent, depth from hierarchy_nodes join sides using (hierarchy)
),

-- A node's groups: its own members (is_subtree false), and each subtree that it lies in.
above as (
    select side, node, node as ancestor from nodes
    union all
    select above.side, above.node, nodes.parent
    from above
    join nodes on nodes.side = above.side and nodes.node = above.ancestor
    where nodes.parent is not null
),

groups as (
    select side, node, true as is_subtree, ancestor as name from above
    union all
    select side, node, false, node from nodes
),

members as (
    select side, member, node from hierarchy_members join sides using (hierarchy)
),

sizes as (
    select side, is_subtree, name, count(*) as size from members join groups using (side, node) group by all
),

cells as (
    select here.side, here.node, there.node as other_node, count(*) as members
    from members as here
    join members as there on there.member = here.member and there.side = 3 - here.side
    group by all
),

shared as (
    select cells.side, here.is_subtree, here.name, there.name as other, sum(members) as members
    from cells
    join groups as here using (side, node)
    join groups as there
        on there.side = 3 - cells.side and there.node = other_node and there.is_subtree = here.is_subtree
    group by all
),

-- Nodes in a chain have the same members. The one at the nearest depth is then the match.
matches as (
    select
        shared.side, shared.is_subtree, shared.name as node, shared.members / greatest(here.size, there.size) as overlap,
        case when overlap > 0.5 then other end as match,
        case when overlap >= 0.9 then 'corresponding' when overlap > 0.5 then 'rough' else 'unmatched' end as verdict
    from shared
    join sizes as here using (side, is_subtree, name)
    join sizes as there on there.side = 3 - shared.side and there.is_subtree = shared.is_subtree and there.name = other
    join nodes as mine on mine.side = shared.side and mine.node = shared.name
    join nodes as theirs on theirs.side = there.side and theirs.node = other
    qualify row_number() over (
        partition by shared.side, shared.is_subtree, shared.name
        order by overlap desc, abs(mine.depth - theirs.depth), other
    ) = 1
),

first_paths as (
    select node, [node] as path from nodes where side = 1 and parent is null
    union all
    select nodes.node, list_append(path, nodes.node)
    from first_paths
    join nodes on nodes.side = 1 and nodes.parent = first_paths.node
),

first_order as (
    select node, row_number() over (order by path) as ordinal from first_paths
),

-- Siblings of the second follow their matches; one with no match goes where its members are in the first.
centres as (
    select ancestor as node, sum(ordinal * members) / sum(members) as centre
    from cells
    join above using (side, node)
    join first_order on first_order.node = other_node
    where side = 2
    group by ancestor
),

second_ranks as (
    select nodes.node, parent, row_number() over (order by coalesce(ordinal, centre), nodes.node) as rank
    from nodes
    left join centres using (node)
    left join matches on matches.side = 2 and matches.is_subtree and matches.node = nodes.node
    left join first_order on first_order.node = matches.match
    where nodes.side = 2
),

second_paths as (
    select node, [rank] as path from second_ranks where parent is null
    union all
    select second_ranks.node, list_append(path, rank) from second_paths join second_ranks on parent = second_paths.node
),

ordinals as (
    select 1 as side, node, ordinal from first_order
    union all
    select 2, node, row_number() over (order by path) from second_paths
)

select
    side, hierarchy, ordinal, node, parent, depth, coalesce(size, 0) as members,
    coalesce(subtree.verdict, 'unmatched') as subtree_correspondence,
    subtree.match as subtree_match, subtree.overlap as subtree_overlap,
    coalesce(own.verdict, case when own_size > 0 then 'unmatched' end) as node_correspondence,
    own.match as node_match, own.overlap as node_overlap
from nodes
join ordinals using (side, node)
left join (select side, name as node, size from sizes where is_subtree) using (side, node)
left join (select side, name as node, size as own_size from sizes where not is_subtree) using (side, node)
left join (from matches where is_subtree) as subtree using (side, node)
left join (from matches where not is_subtree) as own using (side, node)
order by side, ordinal
