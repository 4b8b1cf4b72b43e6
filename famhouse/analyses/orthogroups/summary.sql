-- How many orthogroups a run found, and how they spread over the genomes.
with sizes as (
    select count(*) as genomes, sum(copies) as genes from store.cluster_copies where run = $run group by cluster
),

covered as (
    select count(*) as total from store.run_genomes where run = $run
)

select
    count(*) as orthogroups,
    count(*) filter (genomes = total) as in_every_genome,
    count(*) filter (genomes = total and genes = total) as single_copy,
    count(*) filter (genes = 1) as singletons,
    max(genes)::bigint as largest
from sizes, covered
