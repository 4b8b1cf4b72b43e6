-- The nodes of a fresh tree of the clustering $run that has $replicates, or with 0 any number of them.
with fitting as (
    select run from runs
    where analysis = 'species-tree' and not is_stale and (parameters ->> 'clusters') = $run
        and (parameters ->> 'seed') = '0' and $replicates in (0, (parameters ->> 'bootstrap')::int)
    order by snapshot desc
    limit 1
)

select parent, length, support, genome from store.core_trees semi join fitting using (run) order by node
