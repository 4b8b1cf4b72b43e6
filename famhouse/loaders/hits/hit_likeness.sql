-- A sample of each imported set's pairs. It is drawn by hash, so that two releases sample the same queries.
with sampled as (
    select source, name as query
    from store.mentions
    where starts_with(source, 'hits:')
    qualify row_number() over (partition by source order by hash(name)) <= 1000
)

select source, hash(query, subject, split_part(query_scope, chr(9), 2), split_part(subject_scope, chr(9), 2)) as key
from store.imported_hits
semi join sampled using (source, query)
