-- One row per run, protein and predicted GO term, ancestors included and the three roots left out. A protein has
-- rows only in the aspects in which it had no terms to learn from.
select run, genome, protein, term, aspect, score
from store.go_protein_scores
