-- The rows of `store.go_scores` for each protein that they apply to.
select run, genome, protein, scores.* exclude (run, setting)
from store.go_genomes
join store.proteins using (genome)
join store.go_scores as scores using (run, setting, digest)
anti join store.go_training using (run, genome, protein, aspect)
