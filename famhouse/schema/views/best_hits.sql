-- One row per run, focus protein and reference genome in which it has a hit.
-- genome: The focus genome.
-- reference_genome: The genome of the hit.
-- subject: The best hit; of several with one sequence, the first by name.
-- bitscore: Its bit score.
-- evalue: Its E-value.
with hits as (
    select run, genome, protein, unnest(searched) as reference_genome,
        unnest(subjects) as digest, unnest(bitscores) as bitscore, unnest(evalues) as evalue
    from store.profile_hits
    join store.profiled using (run, genome, item)
    join store.profile_columns using (run, genome)
),

subjects as (
    select genome as reference_genome, digest, min(protein) as subject from store.proteins group by all
)

select run, genome, protein, reference_genome, subject, bitscore, evalue
from hits
join subjects using (reference_genome, digest)
