-- Each genome in which a protein is present.
select genome, protein, reference_genome as item, 'present' as value
from profiles
where run = $run and is_present
