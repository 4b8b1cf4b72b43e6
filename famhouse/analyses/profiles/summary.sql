-- One row per focus genome, or one for clusters.
with compared as (
    select genome, count(place) as genomes, count(*) - count(place) as never_searched
    from store.profile_references
    where run = $run
    group by genome
),

profiled as (
    select genome, count(*) as profiles, count(*) filter (is_conserved) as conserved,
        count(distinct profile_group) as groups, count(*) filter (present_in = 0) as found_nowhere
    from store.profile_items
    where run = $run
    group by genome
)

select nullif(genome, '') as focus, * exclude (genome)
from compared
join profiled using (genome)
order by genome
