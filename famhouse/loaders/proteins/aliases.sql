-- The other names of proteins: locus tags, identifiers in GFF3, UniProt's accessions among their cross-references,
-- and what OrthoFinder makes of a name.
with named as (
    select source, genome, protein,
        unnest(
            [locus_tag, translate(protein, ':,()', '____')]
            || string_split(coalesce(aliases, ''), ' ')
            || regexp_extract_all(coalesce("references", ''), 'UniProtKB[^:,]*:([\w-]+)', 1)
        ) as alias
    from loci
    where coalesce(locus_tag, aliases, "references") is not null or regexp_matches(protein, '[:,()]')
)

select distinct * from named where alias not in (protein, '')
