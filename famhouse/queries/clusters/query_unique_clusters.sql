-- The clusters that only one genome has.
--
-- One row per cluster.
-- $genome genome = null: Only this genome's.
-- $run run(clusters): The clusters run. Default: the current one.
select min(genome) as genome, cluster, count(*) as proteins, min(description) as description
from store.cluster_members
left join store.proteins using (genome, protein)
where run = $run
group by cluster
having count(genome) = count(*) and min(genome) = max(genome) and min(genome) = coalesce($genome, min(genome))
order by genome, proteins desc, cluster
