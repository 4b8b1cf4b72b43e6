-- One row per run and protein of the genomes that it covered.
-- Results by sequence reach proteins by a semi join to `run_genomes` instead. Joined to this view, the planner may
-- pair every result with every genome first.
select run, genome, protein, digest
from store.run_genomes
join store.proteins using (genome)
