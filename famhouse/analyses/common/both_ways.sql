-- Hits that were computed once for each pair, in both directions.
with once as not materialized {}

from once
union all by name
select
    subject as query, query as subject, identity, evalue, bitscore,
    subject_start as query_start, subject_stop as query_stop, query_start as subject_start, query_stop as subject_stop
from once
where query <> subject
