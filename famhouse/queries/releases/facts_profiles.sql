-- Each genome in which a focus protein is present, and each trait that a protein or a cluster follows.
select genome, protein, reference_genome as item, 'present' as value, reference_genome as source_genome
from profiles
where run = $run and is_present and genome is not null
union all
select genome, if(genome is null, null, protein), if(genome is null, protein || ' ', '') || 'follows ' || trait,
    'q <= 0.05', null
from trait_scores
where run = $run and q_value <= 0.05
