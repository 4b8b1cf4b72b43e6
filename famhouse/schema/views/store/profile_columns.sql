-- One row per run and focus, with the reference genomes that its lists run over, and those never searched.
select
    run,
    genome,
    list(reference_genome order by reference_genome) filter (where is_searched) as searched,
    list(reference_genome order by reference_genome) filter (where not is_searched) as unsearched
from store.profile_references
group by run, genome
