-- The scores, and then the table of Seo et al.: each subgroup's members by label, with the dropouts last.
with cells as (
    select if(is_dropout, 'dropouts', subgroup) as subgroup, label, sum(members)::bigint as members
    from subgroup_labels
    where run = $run
    group by 1, 2
),

lines as (
    select 'all' as subgroup, members, ari, purity, v_measure, null as labels
    from subgroup_scores
    where run = $run
    union all by name
    select
        subgroup,
        sum(members)::bigint as members,
        if(subgroup = 'dropouts', null, max(members) / sum(members)) as purity,
        string_agg(label || ' ' || members, ', ' order by members desc, label) as labels
    from cells
    group by subgroup
)

select * from lines
order by subgroup <> 'all', subgroup = 'dropouts', length(subgroup), subgroup
