-- One row per genome that the run covered, with its copies of a group.
with counted as (
    select genome, count(*) as proteins from {} group by genome
),

covered as (
    select genome from store.coverage where run = $run
)

select genome, species, coalesce(phylum, 'not given') as phylum, coalesce(counted.proteins, 0) as proteins
from genomes
semi join covered using (genome)
left join counted using (genome)
order by domain, phylum, genome
