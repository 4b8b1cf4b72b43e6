-- The genes of `around`, each with its cluster and the number of genomes in which that is among them.
with clustered as (
    select genome, protein, min(cluster) as cluster from clusters where run = $run group by all
),

own as (
    select gene_id from genes where genome = $genome and protein = $protein
)

select around.*, gene, description, cluster, genome = $genome and anchor in (from own) as is_own,
    if(cluster is null, null, count(distinct genome) over (partition by cluster)) as genomes_near
from around
join store.proteins using (genome, protein)
left join clustered using (genome, protein)
