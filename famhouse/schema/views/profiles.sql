-- One row per run, focus protein and reference genome.
-- genome: The focus genome; null in a run over clusters.
-- protein: The focus protein, or in a run over clusters the cluster.
-- reference_genome: The genome in which a relative was looked for.
-- score: The continuous profile: 0 with no hit, null if the pair of genomes was never searched.
-- is_present: Whether the method finds it in that genome; null if the pair was never searched.
select
    run,
    nullif(genome, '') as genome,
    protein,
    unnest(list_concat(searched, unsearched)) as reference_genome,
    unnest(scores) as score,
    unnest(presence) as is_present
from store.profile_vectors
join store.profiled using (run, genome, item)
join store.profile_columns using (run, genome)
