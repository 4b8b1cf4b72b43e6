-- What a run found; for the Automata, also the chosen level and the threshold of similarity.
with sizes as (
    select subgroup, is_dropout, count(*) as members from subgroups where run = $run group by all
),

chosen as (
    select level, threshold from subgroup_levels where run = $run and is_chosen
)

select
    $run as run,
    sum(members)::bigint as members,
    count(*) filter (not is_dropout) as subgroups,
    max(members) as largest,
    coalesce(sum(members) filter (is_dropout), 0)::bigint as dropouts,
    (select level from chosen) as level,
    (select threshold from chosen) as threshold
from sizes
