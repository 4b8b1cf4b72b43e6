-- One row per cluster and genome that has it. References are not genomes.
select cluster, genome, count(*) as copies
from clusters
where run = $clusters
    and genome in (select distinct genome from store.proteins where not is_reference)
    and (len($genomes::varchar[]) = 0 or genome in (select unnest($genomes::varchar[])))
group by cluster, genome
