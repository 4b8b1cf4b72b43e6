-- Each query's best hits; and for an annotated one, its best of those that are no more similar than a bound that its
-- digest draws, as they might be in a new genome. Identical sequences score about two bits a residue, so `similarity`
-- runs from 0 to 1.
with merged as (
    select query, subject, query_number, subject_number, is_example, any_value(length) as length,
        max(coalesce(bitscore, 25 - log2(greatest(evalue, 1e-300)))) as bitscore,
        max({'bitscore': bitscore, 'identity': identity}).identity as identity
    from pairs
    group by all
),

scored as (
    select * exclude (identity), least(greatest(bitscore, 1) / (2 * length), 1) as similarity,
        coalesce(identity, 100 * similarity) as identity,
        is_example and similarity <= 0.1 + 0.55 * (query >> 20 & 1023) / 1023 as is_under
    from merged
)

select *, row_number() over by_score <= $max_hits as is_best,
    is_under and sum(is_under::int) over by_score <= $max_hits as is_remote
from scored
window by_score as (partition by query order by bitscore desc, subject rows unbounded preceding)
qualify is_best or is_remote
