-- The terms of the entries. An entry gives an EC number again with each of its names.
with terms as (
    select source, accession, 'go' as kind, unnest(go) as term, unnest(go_evidence) as evidence from entries
    union all
    select source, accession, 'interpro', unnest(interpro), null from entries
    union all
    select source, accession, 'keyword', unnest(keyword), null from entries
    union all
    select source, accession, 'ec', unnest(list_distinct(ec)), null from entries
)

select source, accession as name, '' as scope, kind, term, evidence, false as is_negated
from terms
where term <> ''
