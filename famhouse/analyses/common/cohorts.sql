-- The sequences to search, numbered by cohort: see `plan.Cohort`.
with histories as (
    select digest, list(block order by block) as blocks
    from store.search_blocks
    where hit_set = $hit_set
    group by digest
),

described as (
    select digest, length, is_focus, is_query, is_subject, coalesce(blocks, []) as blocks
    from wanted_sequences
    left join histories using (digest)
    where length <= $longest
)

select *, dense_rank() over (order by blocks, is_focus, is_query, is_subject) - 1 as cohort
from described
