-- The proteins of every genome that are in the same cluster as a protein.
--
-- One row per other member of the cluster.
-- $protein protein: The protein: its identifier, accession or gene.
-- $genome genome = null: Its genome, if its name alone does not tell.
-- $run run(clusters): The clusters run. Default: the current one.
with own as (
    select cluster, digest as own_digest from clusters where run = $run and genome = $genome and protein = $protein
)

select cluster, genome, protein, gene, description, length,
    case when genome = $genome then 'same genome' when clusters.digest = own_digest then 'identical' end as note
from clusters
join own using (cluster)
join store.proteins using (genome, protein)
where run = $run and (genome <> $genome or protein <> $protein)
order by cluster, genome, protein
