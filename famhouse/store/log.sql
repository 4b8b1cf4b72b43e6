-- One row per snapshot that can be read.
with snapshots as (
    select unnest($snapshot) as snapshot, unnest($time)::timestamp as time, unnest($message) as command
),

loaded as (
    select load as snapshot, min(name) as first, count(*) as sources, max(release) as release
    from store.loads
    group by load
)

select snapshot, time, command, if(sources > 1, format('{} and {} more', first, sources - 1), first) as sources, release
from snapshots
left join loaded using (snapshot)
order by snapshot desc
