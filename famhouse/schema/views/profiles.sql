-- One row per run, focus protein and other genome.
-- genome: The focus genome; null in a run over clusters.
-- protein: The focus protein, or in a run over clusters the cluster.
-- score: The best hit's bit score times the genome's factor, or a cluster's number of proteins. Null if never searched.
-- is_present: Whether the method finds it in that genome. Null if that was never searched, or a cap hid it.
select
    run,
    nullif(genome, '') as genome,
    protein,
    reference_genome,
    coalesce(amount, case when present_in is not null then 0 end) * factor as score,
    coalesce(is_present, case when place is not null and present_in is not null then false end) as is_present
from store.profiled
join store.profile_references using (run, genome)
left join store.profile_cells using (run, genome, item, place)
