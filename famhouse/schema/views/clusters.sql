-- One row per run and protein, with its cluster. Imported clusters appear under their name as the run.
-- digest: The digest of the protein's sequence.
select run, cluster, genome, protein, digest
from store.clusters
join store.proteins using (digest)
semi join store.run_genomes using (run, genome)
union all
select distinct substr(source, 10) as run, cluster, genome, protein, digest
from store.imported_clusters
join store.current_links using (source, name, scope)
