-- The loaded clusters that lack a genome which came after them, or whose proteins a later release took away.
with loaded as (
    select source, load from store.sources where kind = 'clusters'
),

arrivals as (
    select genome, min(load) as load
    from (select distinct genome, source from store.proteins where not is_reference)
    join store.loads using (source)
    group by genome
),

reasons as (
    select source, 'it lacks ' || min(genome) || if(count(*) > 1, format(' and {} more', count(*) - 1), '') as reason
    from loaded
    join arrivals on arrivals.load > loaded.load
    anti join store.links using (source, genome)
    group by source
    union all
    select source, format('{} of its proteins are gone', count(*))
    from store.links
    semi join loaded using (source)
    where problem is not null and genome is not null
    group by source
)

select source, list(reason order by reason) as stale_because from reasons group by source
