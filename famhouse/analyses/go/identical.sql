-- A protein whose sequence is that of an annotated one has its terms, in the aspects in which it has none itself.
with lacking as (
    select distinct setting, digest, aspect
    from store.proteins
    join go_settings using (genome)
    join (select distinct digest, aspect from go_known) using (digest)
    anti join go_known using (genome, protein, aspect)
),

inherited as (
    select setting, digest, go_terms.aspect, unnest(ancestors) as term
    from lacking
    join go_known using (digest, aspect)
    join go_terms using (term)
)

select distinct *, 1 as score, digest as hit, 100 as identity from inherited
