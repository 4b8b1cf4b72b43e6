-- One row per genome that the run covered, with its copies of a group.
with counted as (
    select genome, count(*) as copies from {} group by genome
),

covered as (
    select genome from store.coverage where run = $run
)

select genome, species, coalesce(phylum, 'not given') as phylum, coalesce(copies, 0) as copies
from genomes
semi join covered using (genome)
left join counted using (genome)
order by domain, phylum, genome
