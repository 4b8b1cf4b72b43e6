-- The adjusted Rand index (Hubert and Arabie), purity, and V-measure (Rosenberg and Hirschberg) of `counts`.
-- Sums of n ln n are taken in order, so that their last digit does not depend on the threads.
with by_subgroup as (
    select sum(members) as n, max(members) as commonest from counts group by subgroup
),

by_label as (
    select sum(members) as n from counts group by label
),

sums as (
    select *
    from (
        select
            count(*) as subgroups,
            sum(n) as total,
            sum(commonest) as pure,
            sum(n * (n - 1) / 2) as subgroup_pairs,
            sum(n * ln(n) order by n) as subgroup_logs
        from by_subgroup
    ),
    (select count(*) as labels, sum(n * (n - 1) / 2) as label_pairs, sum(n * ln(n) order by n) as label_logs from by_label),
    (select sum(n * (n - 1) / 2) as shared_pairs, sum(n * ln(n) order by n) as cell_logs from (select members as n from counts))
),

measures as (
    select
        *,
        subgroup_pairs * label_pairs / (total * (total - 1) / 2) as by_chance,
        if(labels = 1, 1, 1 - (subgroup_logs - cell_logs) / (total * ln(total) - label_logs)) as homogeneity,
        if(subgroups = 1, 1, 1 - (label_logs - cell_logs) / (total * ln(total) - subgroup_logs)) as completeness
    from sums
)

select
    $run as subgroups_run,
    total as members,
    (select count(*) from labelled where label is null) as unlabelled,
    subgroups,
    labels,
    if(
        shared_pairs = subgroup_pairs and shared_pairs = label_pairs,
        1,
        (shared_pairs - by_chance) / ((subgroup_pairs + label_pairs) / 2 - by_chance)
    ) as ari,
    pure / total as purity,
    homogeneity,
    completeness,
    coalesce(2 * homogeneity * completeness / nullif(homogeneity + completeness, 0), 0) as v_measure
from measures
