-- One row per item, with its partners best first. With $uncrowd, a pair's similarity is lessened by the mean of
-- the two items' crowding, since a profile that hundreds share says little of any one of them.
with neighbours as (
    select * from {}
),

pairs as (
    select item, crowding, unnest(partners) as partner, unnest(similarities) as similarity from neighbours
),

scored as (
    select pairs.item, partner, (similarity - if($uncrowd, (pairs.crowding + other.crowding) / 2, 0))::float as score
    from pairs
    join neighbours as other on other.item = pairs.partner
    where similarity > 0
),

ranked as (
    select item, list_sort(list((-score, partner))) as best from scored group by item
)

select item, [pair[2] for pair in best] as partners, [-pair[1] for pair in best] as scores
from ranked
