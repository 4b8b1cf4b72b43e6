-- One row per profiles run that fits what was asked, the likeliest first, with its focus genomes that fit.
with foci as (
    select distinct run, genome from store.profile_references
)

select run, list(genome order by genome)
from foci
join runs using (run)
where run = coalesce($run, run)
    and genome = coalesce($focus, genome)
    and ($clusters::varchar is null or (parameters ->> 'clusters') = $clusters)
group by run
order by any_value(is_current) desc, any_value(snapshot) desc
