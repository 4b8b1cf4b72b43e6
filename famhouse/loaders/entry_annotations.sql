-- The terms of the entries. An entry lists a GO term once for each isoform, and an EC number once for each name.
with terms as (
    select source, accession, 'go' as kind, unnest(list_distinct(list_zip(go, go_evidence))) as pair from new_proteins
),

others as (
    select source, accession, 'interpro' as kind, unnest(list_distinct(interpro)) as term from new_proteins
    union all
    select source, accession, 'keyword', unnest(list_distinct(keyword)) from new_proteins
    union all
    select source, accession, 'ec', unnest(list_distinct(ec)) from new_proteins
)

select source, accession as name, '' as scope, kind, pair[1] as term, pair[2] as evidence, false as is_negated
from terms
union all
select source, accession, '', kind, term, null, false
from others
