-- One row per distinct sequence that takes part. The annotated ones are the subjects of the search. Its queries
-- are those to predict for, and a bounded sample of the annotated: a digest is as good as a random number.
with annotated as (
    select distinct digest from known
),

sampled as (
    select digest from annotated order by digest limit $max_examples
),

parts as (
    select digest, length,
        not is_reference and (len($genomes::varchar[]) = 0 or list_contains($genomes::varchar[], genome)) as in_scope,
        digest in (from sampled) as is_sampled,
        digest in (from annotated) as is_subject
    from store.proteins
)

select digest, length, true as is_focus, bool_or(in_scope) or is_sampled as is_query, is_subject, is_sampled,
    (row_number() over (order by digest) - 1)::int as number
from parts
where in_scope or is_subject
group by digest, length, is_subject, is_sampled
