-- The rows of `store.go_scores` for each protein that they apply to.
select run, genome, protein, scores.* exclude (run, setting)
from store.go_scores as scores
join store.proteins using (digest)
semi join store.go_genomes using (run, genome, setting)
anti join store.go_training using (run, genome, protein, aspect)
