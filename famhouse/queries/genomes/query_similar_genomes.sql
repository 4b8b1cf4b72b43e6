-- The genomes whose gene content is most like a genome's.
--
-- One row per other genome, the most alike first. `jaccard` is the clusters that both have, as a share of those
-- that either has.
-- $genome genome: The genome.
-- $run run(clusters): The clusters run. Default: the current one.
with own as (
    select distinct cluster from store.cluster_members where run = $run and genome = $genome
),

counted as (
    select genome, count(*) as clusters, count(own.cluster) as shared
    from (select distinct genome, cluster from store.cluster_members where run = $run and genome <> $genome)
    left join own using (cluster)
    group by genome
)

select genome, species, phylum, clusters, shared, shared / (clusters + (select count(*) from own) - shared) as jaccard
from counted
left join genomes using (genome)
order by jaccard desc, genome
