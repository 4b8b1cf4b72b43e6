-- One row per run and protein of the genomes that it covered, as the run read it.
select * exclude (version)
from store.run_versions
join store.protein_versions using (genome, version)
