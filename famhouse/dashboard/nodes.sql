-- One row per node of $hierarchy, each before those below it, with its scores in $run.
with recursive own as (
    select node, parent, depth, description from hierarchy_nodes where hierarchy = $hierarchy
),

paths as (
    select node, [node] as path from own where parent is null
    union all
    select own.node, list_append(path, own.node) from own join paths on parent = paths.node
),

sizes as (
    select above as node, count(*) as members
    from (select unnest(path) as above from paths join hierarchy_members using (node) where hierarchy = $hierarchy)
    group by above
),

scores as (
    select node, llr, patterns, is_supported, phyla, sequence_diversity
    from node_llrs
    where run = $run and hierarchy = $hierarchy
)

select node, parent, depth, description, members, llr, patterns, is_supported, phyla, sequence_diversity
from own
join paths using (node)
left join sizes using (node)
left join scores using (node)
order by [{'length': length(name), 'name': name} for name in path]
