-- One row per protein or cluster, with its place by how well it follows the trait. Patterns are numbered in that order.
with named as (
    select * exclude (pattern), min(name) over same as first_name, count(*) over same as pattern_size
    from names
    join scored_items using (item)
    window same as (partition by pattern, score)
)

select
    *,
    dense_rank() over (order by {merit} desc, p_value, first_name) as pattern,
    row_number() over (order by {merit} desc, p_value, first_name, name) as place
from named
