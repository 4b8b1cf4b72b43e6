-- One row per thing that a current source holds but that could not be taken as it stood.
-- A name that fits no protein is listed until its protein is loaded, and a GO term until the ontology has it.
with unresolved as (
    select mentions.source, mentions.file, mentions.line, links.problem, mentions.name as detail
    from store.links as links
    join store.mentions as mentions using (source, name, scope)
    where links.problem is not null
),

stale as (
    select source, file, line,
        case when term in (select term from store.terms) then 'obsolete' else 'unknown' end || ' GO term, left out', term
    from store.stale_terms
),

bare as (
    select source, null, null, 'entry has no sequence and no loaded protein', accession
    from store.uniprot_entries as entries
    anti join store.links as links on links.source = entries.source and links.name = accession
    where entries.digest is null
),

rescanned as (
    select distinct source, file, line, 'sequence differs from the one that InterProScan read', name
    from (select distinct source, name, scope, digest from store.domain_matches) as matches
    join store.current_links as links using (source, name, scope)
    join store.mentions as mentions using (source, name, scope)
    where matches.digest <> links.digest
),

unfitted as (
    select source, file, line, 'row fits no genome', genome
    from store.genome_facts
    anti join store.described_genomes using (source)
    left join store.genome_rows using (source)
),

everything as (
    select source, file, line, problem, detail from store.problems
    union all
    select * from unresolved
    union all
    select * from stale
    union all
    select * from bare
    union all
    select * from rescanned
    union all
    select * from unfitted
)

select sources.load, source, file, line, problem, detail
from everything
join store.sources as sources using (source)
