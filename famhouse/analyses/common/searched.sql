-- The proteins of `scope` that a loaded hit set searched. Where most of a genome's proteins hit themselves, one
-- that the set never names was not among the queries.
with named as (
    select name, genome, digest from store.current_links where source = 'hits:' || $hit_set
),

self_hits as (
    select genome, count(distinct digest) as found
    from named
    where name in (select query from store.imported_hits where source = 'hits:' || $hit_set and query = subject)
    group by genome
),

queried as (
    select genome from scope join self_hits using (genome) group by genome, found having 2 * found > count(distinct digest)
)

from scope
where genome not in (from queried) or digest in (select digest from named)
