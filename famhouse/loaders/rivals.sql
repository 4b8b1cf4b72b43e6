-- Pairs of a new source and an older one that share most of their keys.
with keys as (
    select distinct source, key from likeness where key is not null
),

sizes as (
    select source, count(*) as size from keys group by source
),

shared as (
    select newer.source as newcomer, older.source as rival, count(*) as size
    from keys as newer
    join keys as older using (key)
    where newer.source in (select unnest($newcomers)) and older.source in (select unnest($older))
    group by all
)

select newcomer, rival
from shared
join sizes as newer on newer.source = newcomer
join sizes as older on older.source = rival
where 2 * shared.size > greatest(newer.size, older.size)
order by shared.size desc
