-- One row per genome that has proteins or is in a matrix of `load presence`. What `load genomes` does not say of it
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

facts as (
    -- Of two tables that spell a genome differently, the later counts.
    select genome, arg_max(taxid, load) as taxid, arg_max(species, load) as species, arg_max(domain, load) as domain,
        arg_max(phylum, load) as phylum
    from (select * from store.described_genomes union all by name select genome from store.known_genomes)
    group by genome
),

described as (
    select genome, coalesce(facts.taxid, counted.taxid) as taxid, species, domain, phylum, proteins, counted.source
    from facts
    left join counted using (genome)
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
