-- The sources of a genome, each with the number of genomes that it gives.
with given as (
    select distinct source, genome from store.proteins
    union
    select source, coalesce(aliases.genome, facts.genome)
    from store.genome_facts as facts
    left join store.genome_aliases as aliases using (source)
    union
    -- Records that only describe a genome's proteins would become a genome themselves once those were gone.
    select source, min(genome)
    from store.links
    where source in (select source from store.uniprot_entries where not is_reference)
    group by source
    having count(distinct genome) = 1
)

select source, count(*) as genomes
from given
group by source
having bool_or(genome = $genome)
order by source
