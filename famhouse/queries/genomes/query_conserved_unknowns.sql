-- The widespread clusters in which no protein is characterised: the best targets for an experiment.
--
-- One row per cluster, the most widespread first.
-- $genomes int = 3: The fewest genomes.
-- $run run(clusters): The clusters run. Default: the current one.
with members as (
    select cluster, genome, protein, length, is_uncharacterised
    from clusters
    join store.genome_proteins using (genome, protein)
    where run = $run
),

unknown as (
    select cluster from members group by cluster having bool_and(is_uncharacterised)
)

select cluster, count(distinct genome) as genomes, count(distinct phylum) as phyla, any_value(copies) as proteins,
    median(length) as median_length, min(protein) as example
from members
semi join unknown using (cluster)
join (select cluster, count(*) as copies from store.member_genes where run = $run group by cluster) using (cluster)
left join genomes using (genome)
group by cluster
having count(distinct genome) >= $genomes
order by genomes desc, phyla desc, cluster
