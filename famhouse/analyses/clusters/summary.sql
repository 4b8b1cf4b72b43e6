-- How many clusters a run found, and how they spread over the genomes.
with sizes as (
    select cluster, count(*) as proteins, count(distinct genome) as genomes
    from clusters
    where run = $run
    group by cluster
)

select
    count(*) as clusters,
    count(*) filter (genomes = (select count(*) from store.run_genomes where run = $run)) as in_every_genome,
    count(*) filter (proteins = 1) as singletons,
    max(proteins) as largest
from sizes
