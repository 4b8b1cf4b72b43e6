-- One row for each of $expanded, the clusters of which $genome has several copies.
with counted as (
    select cluster, genome, copies from store.cluster_copies where run = $run and cluster in $expanded
),

listed as (
    select cluster, mode(description order by description) as description, list(name order by gene, protein) as members
    from (
        select cluster, min(gene) as gene, min(protein) as protein, min(description) as description,
            coalesce(min(gene), min(protein)) as name
        from clusters
        join store.proteins using (genome, protein)
        join gene_copies using (genome, protein)
        where run = $run and genome = $genome
        group by cluster, gene_id
    )
    group by cluster
),

usual as (
    select cluster, median(copies) as usual_copies, count(*) as other_genomes
    from counted
    where genome <> $genome
    group by cluster
)

select cluster, copies, usual_copies, coalesce(other_genomes, 0) as other_genomes, description, members
from counted
left join listed using (cluster)
left join usual using (cluster)
where genome = $genome and copies > 1
order by copies - coalesce(usual_copies, 0) desc, cluster
