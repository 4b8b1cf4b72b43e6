-- One row per uncharacterised protein of $genome that follows $trait.
select protein, gene, description, score, p_value, q_value, positives_with, positives, negatives_with, negatives,
    families, family_names, predicted_functions
from trait_scores
join protein_summary using (genome, protein)
where run = $run and genome = $genome and trait = $trait and is_uncharacterised and p_value <= $p_value
order by score desc, protein
