-- One row per run, focus protein and other genome.
-- genome: The focus genome; null in a run over clusters.
-- protein: The focus protein, or in a run over clusters the cluster.
-- score: The best hit's bit score times the genome's factor, or a cluster's number of proteins. Null if never searched.
-- is_present: Whether the method finds it in that genome. Null if the pair of genomes was never searched.
select
    run,
    nullif(genome, '') as genome,
    protein,
    reference_genome,
    coalesce(amount, 0) * factor as score,
    case when place is not null then coalesce(is_present, false) end as is_present
from store.profiled
join store.profile_references using (run, genome)
left join store.profile_cells using (run, genome, item, place)
