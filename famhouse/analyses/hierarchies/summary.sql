-- A run's scores: as labelled and, if it went on, optimized and sampled.
with scores as (
    select * from store.hierarchy_llrs where run = $run
),

nodes as (
    select count(*) filter (labelled_llr <= 0) as labelled, count(*) filter (llr <= 0) as optimized,
        sum(labelled_llr) filter (depth > 0) as nonroot_llr
    from store.node_llrs
    where run = $run
),

stages as (
    select
        1 as stage, hierarchy, 'labelled' as score, labelled_llr as llr, labelled_root_llr as root_llr,
        coalesce(nodes.nonroot_llr, 0) as nonroot_llr, scores.nodes, labelled as nodes_without_gain, members, 0 as moved
    from scores, nodes
    union all
    select 2, hierarchy, 'optimized', llr, root_llr, scores.nonroot_llr, scores.nodes, optimized, members, moved
    from scores, nodes
    where is_optimized
    union all by name
    select 3 as stage, hierarchy, 'posterior mean' as score, mean_llr as llr from scores where mean_llr is not null
)

select * exclude (stage) from stages order by stage
