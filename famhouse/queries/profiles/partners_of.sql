-- One row per partner of an item.
with ranked as (
    select unnest(partners) as item, unnest(scores) as score
    from store.profile_partners
    where run = $run and genome = $focus and item = $item
),

entries as (
    select item, list_where(places, presence) as places, subjects
    from store.profile_entries
    where run = $run and genome = $focus and (item = $item or item in (select item from ranked))
)

select
    name as partner,
    score,
    len(entries.places) as present_in,
    len(list_intersect(entries.places, own.places)) as shared_genomes,
    list_has_any(entries.subjects, own.subjects) as is_paralogue,
    gene,
    description
from ranked
join entries using (item)
join {} using (item)
cross join (select places, subjects from entries where item = $item) as own
