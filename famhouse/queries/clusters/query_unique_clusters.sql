-- The clusters that only one genome has.
--
-- One row per cluster.
-- $genome genome = null: Only this genome's.
-- $run run(clusters): The clusters run. Default: the current one.
with alone as (
    select cluster, min(genome) as genome, count(*) as proteins
    from store.member_genes
    where run = $run
    group by cluster
    having count(genome) = count(*) and min(genome) = max(genome)
),

described as (
    select cluster, min(description) as description
    from clusters
    join store.proteins using (genome, protein)
    where run = $run
    group by cluster
)

select genome, cluster, proteins, description
from alone
left join described using (cluster)
where genome = coalesce($genome, genome)
order by genome, proteins desc, cluster
