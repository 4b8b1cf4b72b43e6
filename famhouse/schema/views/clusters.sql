-- One row per run and protein, with its cluster. Imported clusters appear under their name as the run.
-- digest: The digest of the protein's sequence.
select run, cluster, genome, protein, digest
from store.cluster_members
where protein is not null
