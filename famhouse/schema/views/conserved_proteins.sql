-- One row per run and focus protein of the conserved set W*, from which the normalisation factors come.
-- genome: The focus genome.
select run, genome, protein
from store.profiled
where is_conserved and genome <> ''
