-- The clusters that several genomes have, but not all.
--
-- One row per cluster, the most widespread first.
-- $run run(clusters): The clusters run. Default: the current one.
select cluster, genomes, proteins, gene, description
from cluster_summary
where run = $run and kind = 'accessory'
order by genomes desc, cluster
