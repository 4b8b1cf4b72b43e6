-- A protein whose sequence is that of an annotated one has its terms, in the aspects in which it has none itself.
with lacking as (
    select distinct setting, digest, aspect
    from store.proteins
    join settings using (genome)
    join (select distinct digest, aspect from known) using (digest)
    anti join known using (genome, protein, aspect)
),

inherited as (
    select setting, digest, vocabulary.aspect, unnest(ancestors) as term
    from lacking
    join known using (digest, aspect)
    join vocabulary using (term)
)

select distinct *, 1 as score, digest as hit, 100 as identity from inherited
