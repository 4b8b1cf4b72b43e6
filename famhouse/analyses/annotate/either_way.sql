-- The best row of a loaded set for each pair of sequences, in both directions.
with turned as (
    select query, subject, identity, bitscore, evalue, query_start, query_stop, subject_start, subject_stop from found
    union all
    select subject, query, identity, bitscore, evalue, subject_start, subject_stop, query_start, query_stop from found
)

from turned
qualify row_number() over (
    partition by query, subject
    order by bitscore desc, evalue, identity desc, abs(query_stop - query_start) desc, abs(subject_stop - subject_start) desc
) = 1
