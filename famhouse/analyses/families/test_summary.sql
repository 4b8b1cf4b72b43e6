-- One row per level and method. `queries` have a family mate and a rival family, so that they can be right or wrong.
-- `confident` is their share with a confidence of 0.99, and `confident_wrong` the share of errors among such calls
-- once the members of unseen families are mixed in.
with tests as (
    select *, coalesce(is_right, false) as is_found
    from family_tests
    where run = $run and has_rival
),

curves as (
    select level, method, sum(is_found::integer) over ranked as found, count(*) over ranked as accepted
    from tests
    where has_mate
    window ranked as (partition by level, method order by score desc)
),

strict as (
    select level, method, max(found) filter (accepted - found <= 0.01 * accepted) as found
    from curves
    group by level, method
)

select
    level, method,
    count(*) filter (has_mate) as queries,
    round(avg(is_found::integer) filter (has_mate), 4) as top_1,
    coalesce(any_value(found), 0)::bigint as true_at_1_percent,
    round(avg((confidence >= 0.99)::integer) filter (has_mate), 4) as confident,
    round(avg(1 - is_found::integer) filter (confidence >= 0.99), 4) as confident_wrong
from tests
left join strict using (level, method)
group by level, method
order by level, top_1 desc, method
