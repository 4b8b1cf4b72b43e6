-- The lines of GAF 2.2 for the rows of `query go-terms`, less those that GO forbids: electronic annotations to binding
-- and protein binding (GORULE:0000005), and any to a term that is too general to mean anything (GORULE:0000008).
with specific as (
    select genome, protein, aspect, term
    from {}
    where term not in ('GO:0005488', 'GO:0005515')
        and term not in (select term from store.term_rules where rule = 'uninformative')
),

-- `database` is a prefix that GO has registered.
registered as not materialized (
    select genome, protein, accession, gene, description, taxid,
        case
            when regexp_full_match(accession, '([OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d([A-Z][A-Z\d]{2}\d){1,2})(-\d+)?') then 'UniProtKB'
            when regexp_full_match(accession, '[ANWXY]P_\d+(\.\d+)?') then 'RefSeq'
            when regexp_full_match(accession, '[A-Z]{3}\d{5,7}(\.\d+)?') then 'EMBL'
        end as database
    from store.proteins
),

described as (
    select
        specific.*, own.accession, own.gene, own.description, own.database,
        coalesce(own.taxid, genomes.taxid, 32644) as taxid,
        term in (select term from term_ancestors where ancestor = 'GO:0032991') as is_complex,
        list_distinct([
            'InterPro:' || nullif(regexp_extract(coalesce(mapped_from, entry), '^IPR\d+'), ''),
            'Pfam:' || nullif(regexp_extract(coalesce(mapped_from, entry), '^PF\d+'), ''),
            hits.database || ':' || hits.accession
        ]) as sources
    from specific
    join (from go_evidence where run = $run) using (genome, protein, aspect, term)
    join registered as own using (genome, protein)
    join genomes using (genome)
    left join registered as hits on hits.genome = hit_genome and hits.protein = hit
),

cells as (
    select genome, protein, term, [
        coalesce(database, $database, genome),
        if(database is null, protein, accession),
        coalesce(gene, protein),
        case aspect
            when 'MF' then 'enables' when 'BP' then 'involved_in' else if(is_complex, 'part_of', 'located_in')
        end,
        term,
        $reference,
        'IEA',
        array_to_string(list_sort(sources), '|'),
        case aspect when 'MF' then 'F' when 'BP' then 'P' else 'C' end,
        description,
        if(database is not null and protein <> accession, protein, ''),
        'protein',
        'taxon:' || taxid,
        (select strftime(finished_at, '%Y%m%d') from runs where run = $run),
        'famhouse',
        '',
        ''
    ] as cells
    from described
)

select array_to_string([regexp_replace(coalesce(cell, ''), '[\t\r\n]', ' ', 'g') for cell in cells], chr(9))
from cells
order by genome, protein, term
