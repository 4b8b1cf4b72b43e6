-- One row per cluster, the most widespread first, with its genomes and its proteins in each.
with cells as (
    select cluster, genome, string_agg(coalesce(protein, 'unnamed'), $separator order by protein) as names
    from store.cluster_members
    semi join store.cluster_copies using (run, cluster, genome)
    where run = $run
    group by cluster, genome
),

listed as (
    select cluster, list(genome order by genome) as having_it, list(names order by genome) as names
    from cells
    group by cluster
)

select cluster, gene, description, proteins, having_it, names
from cluster_summary
join listed using (cluster)
where run = $run
order by genomes desc, cluster
