-- One row per run, focus genome and reference genome, with its normalisation factor.
-- genome: The focus genome.
select run, genome, reference_genome, is_searched, factor, distance
from store.profile_references
where genome <> ''
