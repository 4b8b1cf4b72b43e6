-- The sources of a genome, each with the number of genomes that it gives.
with given as (
    select distinct source, genome from store.proteins
    union
    select source, genome from store.genome_facts
)

select source, count(*) as genomes
from given
group by source
having bool_or(genome = $genome)
order by source
