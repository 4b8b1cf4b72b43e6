-- The proteins of `scope` that a loaded hit set searched. Where most of a genome's proteins hit themselves, one
-- that the set never names was not among the queries.
with named as not materialized (
    select name, genome, digest from store.current_links where source = 'hits:' || $hit_set
),

self_hits as (
    select genome, count(distinct digest) as found
    from (select distinct query as name from store.imported_hits where source = 'hits:' || $hit_set and query = subject)
    join named using (name)
    group by genome
),

queried as (
    select genome from scope join self_hits using (genome) group by genome, found having 2 * found > count(distinct digest)
)

from scope
anti join (from scope semi join queried using (genome) anti join named using (genome, digest)) using (genome, digest)
