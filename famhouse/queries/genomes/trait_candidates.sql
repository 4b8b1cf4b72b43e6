-- One row per uncharacterised protein of a genome that follows a trait.
with unknown as (
    select protein, families, family_names, predicted_functions
    from protein_summary
    where genome = $own_genome and is_uncharacterised
)

select protein, gene, description, score, p_value, q_value, * exclude (protein, gene, description, score, p_value, q_value)
from ranked
join unknown using (protein)
where p_value <= $most
order by abs(score) desc, protein
