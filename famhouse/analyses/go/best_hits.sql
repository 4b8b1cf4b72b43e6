-- Each query's best hits. Identical sequences score about two bits a residue, so `similarity` runs from 0 to 1.
with merged as (
    select query_number as query, subject_number as subject, any_value(length) as length,
        max(coalesce(bitscore, 25 - log2(greatest(evalue, 1e-300)))) as bitscore,
        max({'bitscore': bitscore, 'identity': identity}).identity as identity
    from pairs
    group by all
)

select query, subject, bitscore, least(greatest(bitscore, 1) / (2 * length), 1) as similarity,
    coalesce(identity, 100 * similarity) as identity
from merged
qualify row_number() over (partition by query order by bitscore desc, subject) <= $max_hits
