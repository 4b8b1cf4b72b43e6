-- One row per genome that has proteins or was described by `load genomes`.
-- proteins: How many proteins it has.
-- release: The label of its proteome's release.
with counted as (
    select genome, count(*) as proteins, mode(taxid) as taxid, min(source) as source
    from store.proteins
    where not is_reference
    group by genome
)

select
    genome,
    coalesce(facts.taxid, counted.taxid) as taxid,
    facts.species,
    facts.domain,
    facts.phylum,
    coalesce(counted.proteins, 0) as proteins,
    sources.release
from counted
full join store.genome_facts as facts using (genome)
left join store.sources as sources on sources.source = counted.source
