-- One row per run, focus protein and other genome in which it has a hit.
-- genome: The focus genome.
-- reference_genome: The genome of the hit.
-- subject: The best hit; of several proteins with its sequence, the first by name.
-- bitscore: Its bit score.
-- evalue: Its E-value.
-- certainty: How sure the method is that it is an orthologue, from 0 to 1.
with subjects as (
    select genome as reference_genome, digest as subject, min(protein) as name from store.proteins group by all
)

select run, genome, protein, reference_genome, name as subject, amount as bitscore, evalue, certainty / 100 as certainty
from store.profile_cells
join store.profiled using (run, genome, item)
join store.profile_references using (run, genome, place)
left join subjects using (reference_genome, subject)
where genome <> ''
