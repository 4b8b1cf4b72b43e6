-- The lines of GAF 2.2 for the rows of `query go-terms`.
with specific as (
    select genome, protein, aspect, term from {}
),

described as (
    select
        specific.*, accession, gene, description, coalesce(proteins.taxid, genomes.taxid, 32644) as taxid,
        regexp_full_match(accession, '[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d([A-Z][A-Z\d]{2}\d){1,2}') as is_uniprot,
        term in (select term from term_ancestors where ancestor = 'GO:0032991') as is_complex,
        list_distinct([
            'InterPro:' || nullif(regexp_extract(coalesce(mapped_from, entry), '^IPR\d+'), ''),
            hit_genome || ':' || hit
        ]) as sources
    from specific
    join (from go_evidence where run = $run) using (genome, protein, aspect, term)
    join store.proteins as proteins using (genome, protein)
    join genomes using (genome)
),

cells as (
    select genome, protein, term, [
        if(is_uniprot, 'UniProtKB', genome),
        if(is_uniprot, accession, protein),
        coalesce(gene, protein),
        case aspect
            when 'MF' then 'enables' when 'BP' then 'involved_in' else if(is_complex, 'part_of', 'located_in')
        end,
        term,
        'famhouse:' || $run,
        'IEA',
        array_to_string(list_transform(list_sort(sources), lambda source: replace(source, '|', '_')), '|'),
        case aspect when 'MF' then 'F' when 'BP' then 'P' else 'C' end,
        description,
        if(is_uniprot and protein <> accession, protein, ''),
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
