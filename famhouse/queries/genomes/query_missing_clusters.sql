-- The clusters that a genome lacks although most others have them: lost genes, or gaps in its assembly.
--
-- One row per cluster, the most widespread first.
-- $genome genome: The genome.
-- $share float = 0.9: The least share of the other genomes.
-- $run run(clusters): The clusters run. Default: the current one.
with own as (
    -- A member of no known genome may be its own.
    select distinct cluster from store.cluster_members where run = $run and coalesce(genome, $genome) = $genome
),

others as (
    select count(distinct genome) as total from store.cluster_members where run = $run and genome <> $genome
),

missing as (
    select cluster, count(distinct genome) as genomes, genomes / (select total from others) as share_of_others
    from store.cluster_members
    anti join own using (cluster)
    where run = $run
    group by cluster
    having share_of_others >= $share
)

select cluster, genomes, share_of_others,
    mode(gene order by gene) as gene,
    mode(description order by description) filter (not is_uncharacterised) as description
from store.cluster_members
join missing using (cluster)
left join store.genome_proteins using (genome, protein)
where run = $run
group by cluster, genomes, share_of_others
order by genomes desc, cluster
