-- One row per run, focus genome and other genome, with its normalisation factor.
-- genome: The focus genome.
-- is_searched: Whether the hits cover this pair of genomes. If not, its profiles are unknown.
select run, genome, reference_genome, place is not null as is_searched, factor, distance
from store.profile_references
where genome <> ''
