-- One row per run, yes/no trait and focus protein, as `query trait` scores it.
-- genome: The focus genome; null in a run over clusters.
-- protein: The focus protein, or in a run over clusters the cluster.
select run, trait, nullif(genome, '') as genome, protein, score, least_copies,
    positives_with, positives, negatives_with, negatives, p_value, q_value
from store.trait_scores
join store.profiled using (run, genome, item)
