-- One row per partner of an item.
select
    name as partner,
    score::float as score,
    len(entries.places) as present_in,
    len(list_intersect(entries.places, own.places)) as shared_genomes,
    list_has_any(entries.subjects, own.subjects) as is_paralogue,
    gene,
    description
from (select unnest($partners::integer[]) as item, unnest($scores::double[]) as score)
join entries using (item)
join names using (item)
cross join (select places, subjects from entries where item = $item) as own
order by score desc, partner
