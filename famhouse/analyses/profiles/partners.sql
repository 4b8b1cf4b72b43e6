-- One row per item, with its partners best first. With $csls, a pair's similarity is less the mean of
-- the two items' hubness, since a profile that hundreds share says little of any one of them.
with pairs as (
    select item, hubness, unnest(partners) as partner, unnest(similarities) as similarity from neighbours
),

scored as (
    select pairs.item, partner, (similarity - if($csls, (pairs.hubness + other.hubness) / 2, 0))::float as score
    from pairs
    join neighbours as other on other.item = pairs.partner
    where similarity > 0
),

ranked as (
    select item, list_sort(list((-score, partner))) as best from scored group by item
)

select item, [pair[2] for pair in best] as partners, [-pair[1] for pair in best] as scores
from ranked
