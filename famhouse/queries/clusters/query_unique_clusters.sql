-- The clusters that only one genome has.
--
-- One row per cluster.
-- $genome genome = null: Only this genome's.
-- $run run(clusters): The clusters run. Default: the current one.
with alone as (
    select cluster, min(genome) as genome
    from store.cluster_members
    where run = $run
    group by cluster
    having count(genome) = count(*) and min(genome) = max(genome)
),

sizes as (
    select cluster, count(*) as proteins
    from store.member_genes
    where run = $run and ($genome::varchar is null or genome = $genome)
    group by cluster
),

described as (
    select cluster, min(description) as description
    from clusters
    semi join alone using (cluster)
    join store.proteins using (genome, protein)
    where run = $run and ($genome::varchar is null or genome = $genome)
    group by cluster
)

select genome, cluster, proteins, description
from alone
join sizes using (cluster)
left join described using (cluster)
order by genome, proteins desc, cluster
