-- One row per genome that the run covered, with its number of a group's proteins.
with counted as (
    select genome, count(distinct protein) as proteins from {} group by genome
),

covered as (
    select genome from store.run_genomes where run = $run
    union
    select genome from store.current_links where source = 'clusters:' || $run
)

select genome, species, coalesce(phylum, 'not given') as phylum, coalesce(counted.proteins, 0) as proteins
from genomes
semi join covered using (genome)
left join counted using (genome)
order by domain, phylum, genome
