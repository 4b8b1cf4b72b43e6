-- For each method, the members of unseen and of known families so far, from the likeliest to be new down.
with counted as (
    select
        method, count(*) filter (not has_mate) over ranked as unseen, count(*) filter (has_mate) over ranked as known
    from family_tests
    where run = $run and level = $level
    window ranked as (partition by method order by novelty desc, member)
)

select method, unseen, min(known) as known
from counted
group by method, unseen
having unseen > 0
order by method, unseen
