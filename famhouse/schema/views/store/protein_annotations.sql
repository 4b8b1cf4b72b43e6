-- Annotations, NOT rows included, by protein and by the term that is now in use. Rows may repeat.
with linked as (
    select genome, protein, digest, kind, term, evidence, source, is_negated
    from store.annotations
    join store.current_links using (source, name, scope)
    union all
    -- A genome's own file names its proteins exactly.
    select genome, protein, digest, kind, term, evidence, own.source, is_negated
    from store.annotations as own
    join store.proteins as proteins on genome = scope and protein = name
    where starts_with(own.source, 'proteome:')
)

select genome, protein, digest, kind, coalesce(current_terms.term, given.term) as term, evidence, source, is_negated
from linked as given
left join store.current_terms as current_terms on given_term = given.term
where given.term not in (select term from store.stale_terms)
