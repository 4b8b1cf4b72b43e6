-- The cross-references of loci, as annotations. A database that has no kind of ours gives its name to one.
with listed as (
    select source, genome, protein, file, line, unnest(string_split("references", ',')) as reference from loci
),

-- Related genomes give the same references many times over.
split as (
    select reference, lower(split_part(reference, ':', 1)) as database, trim(reference[strpos(reference, ':') + 1:]) as id
    from (select distinct reference from listed where contains(reference, ':'))
),

terms as (
    select reference,
        case
            when database = 'kegg' and regexp_full_match(id, 'K\d{5}') then 'ko'
            when database = 'cog' and regexp_full_match(id, '[A-Z]+') then 'cog_category'
            when starts_with(database, 'uniprot') then 'uniprot'
            else database
        end as kind,
        unnest(case kind
            when 'go' then regexp_extract_all(reference, 'GO:\d{7}')
            when 'cog_category' then string_split(id, '')
            when 'pfam' then [split_part(id, '.', 1)]
            else [id]
        end) as term,
        if(kind = 'go', coalesce(nullif(split_part(id, ' ', 2), ''), 'IEA'), null) as evidence
    from split
    -- These say what the feature is, or repeat the protein's own name or taxon.
    where database not in ('so', 'taxon', 'genbank', 'ncbi_gp', 'gi') and id <> ''
)

select source, protein as name, genome as scope, kind, term, evidence, false as is_negated, file, line
from listed
join terms using (reference)
