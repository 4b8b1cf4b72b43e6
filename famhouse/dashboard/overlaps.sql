-- One row per other run and cluster that has proteins of $cluster. Those that the run did not cover have no cluster.
with own as (
    select genome, protein, digest from clusters where run = $run and cluster = $cluster
),

others as (
    select run from runs where analysis in ('clusters', 'orthogroups') and run <> $run
),

shared as (
    select run, cluster, count(*) as proteins, count(distinct genome) as genomes
    from own
    cross join others
    left join (from clusters semi join own using (digest) where run <> $run) using (run, genome, protein, digest)
    group by run, cluster
),

sizes as (
    select run, cluster, count(*) as of_all from clusters semi join shared using (run, cluster) group by run, cluster
)

select run as clustering, cluster, proteins, of_all, genomes
from shared
left join sizes using (run, cluster)
order by run <> 'orthogroups', run, proteins desc, cluster
