-- The hits of the queries against the annotated sequences, whatever else the set holds. A loaded set may have
-- searched a pair the other way round.
with either_way as (
    select query, subject, identity, evalue, bitscore from hits
    union all
    select subject, query, identity, evalue, bitscore from hits where $is_imported
)

select either_way.*, queries.number as query_number, subjects.number as subject_number,
    greatest(queries.length, subjects.length) as length, subjects.length as subject_length,
    queries.is_subject as is_example
from either_way
join corpus as queries on queries.digest = query and queries.is_query
join corpus as subjects on subjects.digest = subject and subjects.is_subject
where query <> subject and evalue <= 0.01
