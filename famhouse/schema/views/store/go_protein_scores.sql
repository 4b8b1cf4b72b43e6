-- The rows of `store.go_scores` for each protein that they apply to.
select run, genome, protein, scores.* exclude (run, setting)
from store.go_scores as scores
join store.protein_versions using (digest)
semi join (
    select run, genome, setting, coalesce(version, '') as version
    from store.go_genomes
    left join store.past_genomes using (run, genome)
) using (run, genome, setting, version)
anti join store.go_training using (run, genome, protein, aspect)
