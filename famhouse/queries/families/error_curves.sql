-- For each method, the right and wrong calls so far, from the strongest call down, wherever one is wrong.
with counted as (
    select
        method, is_right,
        count(*) filter (is_right) over ranked as "true", count(*) filter (is_right is not true) over ranked as "false"
    from family_tests
    where run = $run and level = $level and has_mate and has_rival
    window ranked as (partition by method order by score desc, member)
)

select method, "false", max("true") as "true"
from counted
group by method, "false"
order by method, "false"
