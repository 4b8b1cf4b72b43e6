-- One row per sequence to search: the genomes' are the queries, and the sources' the subjects.
with both_sides as (
    select digest, length, true as is_own from chosen
    union all
    select digest, length, false from annotated
)

select digest, length, true as is_focus, bool_or(is_own) as is_query, bool_or(not is_own) as is_subject
from both_sides
group by digest, length
