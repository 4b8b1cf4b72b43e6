-- One row per genome that has proteins or was described by `load genomes`. What that table does not say of it
-- comes from its proteins' commonest taxon and `load taxonomy`, or else from its own files.
-- proteins: How many proteins it has.
-- release: The label of its proteome's release.
with by_taxon as (
    -- A proteome's source sorts before the UniProt records that add to it.
    select genome, is_reference, taxid, count(*) as proteins, min(source) as source
    from store.proteins
    group by genome, is_reference, taxid
),

counted as (
    select genome, is_reference, sum(proteins)::bigint as proteins, min(source) as source,
        first(taxid order by taxid is null, by_taxon.proteins desc, taxid) as taxid
    from by_taxon
    group by genome, is_reference
),

described as (
    select genome, coalesce(facts.taxid, counted.taxid) as taxid, species, domain, phylum, proteins, counted.source
    from counted
    full join store.genome_facts as facts using (genome)
    where is_reference is not true
)

select
    described.genome,
    described.taxid,
    coalesce(described.species, taxa.species, organisms.name) as species,
    coalesce(described.domain, taxa.domain) as domain,
    coalesce(described.phylum, taxa.phylum) as phylum,
    coalesce(proteins, 0) as proteins,
    sources.release
from described
left join store.taxa as taxa on taxa.taxid = described.taxid
left join store.organisms as organisms on organisms.source = described.source and organisms.genome = described.genome
left join store.sources as sources on sources.source = described.source
