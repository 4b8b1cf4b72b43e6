-- One row per run. Imported clusters are listed as runs too.
-- is_stale: Whether something that it read has changed since; `famhouse update` redoes it.
with computed as (
    select
        run, analysis, target, parameters,
        -- One clustering is current, and orthogroups come first.
        is_current and not (analysis = 'clusters' and bool_or(analysis = 'orthogroups') over ()) as is_current,
        len(stale_because) > 0 as is_stale, stale_because,
        version, programs, snapshot, finished_at, seconds
    from store.runs
),

imported as (
    select
        name as run, 'clusters' as analysis, '' as target, '{}' as parameters,
        load = max(load) over ()
            and not exists (from computed where analysis in ('clusters', 'orthogroups')) as is_current,
        late.source is not null as is_stale, coalesce(late.stale_because, []) as stale_because,
        load as snapshot, loaded_at as finished_at
    from store.sources
    left join store.stale_clusters as late using (source)
    where kind = 'clusters'
)

select * from computed
union all by name
select * from imported
