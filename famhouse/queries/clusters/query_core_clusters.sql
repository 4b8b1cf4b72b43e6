-- The clusters that every genome has.
--
-- One row per cluster, single-copy ones first.
-- $share share = 1.0: The least share of the genomes; 0.95 gives the soft core.
-- $run run(clusters): The clusters run. Default: the current one.
select cluster, genomes, proteins, proteins = genomes as is_single_copy, gene, description
from cluster_summary
where run = $run and genome_share >= $share
order by proteins, cluster
