-- One row per run and protein of the genomes that it covered: the way from results by sequence to proteins.
select run, genome, protein, digest
from store.run_genomes
join store.proteins using (genome)
