-- One row per run, focus protein and other genome in which it has a hit.
-- genome: The focus genome.
-- reference_genome: The genome of the hit.
-- subject: The best hit; of several proteins with its sequence, the first by name.
-- bitscore: Its bit score.
-- evalue: Its E-value.
-- is_remote: Whether only a search with the protein's profile found it. The score and E-value are then the profile's.
-- certainty: How sure the method is that it is an orthologue, from 0 to 1.
with subjects as (
    select genome as reference_genome, version, digest as subject, min(protein) as name
    from store.protein_versions
    group by all
),

compared as (
    select own.*, coalesce(version, '') as version
    from store.profile_references as own
    left join store.past_genomes as past on past.run = own.run and past.genome = reference_genome
)

select run, genome, protein, reference_genome, name as subject, amount as bitscore, evalue, certainty / 100 as certainty,
    is_remote is not null as is_remote
from store.profile_cells
join store.profiled using (run, genome, item)
join compared using (run, genome, place)
left join (select *, true as is_remote from store.remote_hits) using (run, genome, item, place)
left join subjects using (reference_genome, version, subject)
where genome <> ''
