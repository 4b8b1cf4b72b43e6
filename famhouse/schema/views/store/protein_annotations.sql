-- Annotations, NOT rows included, by protein and by the term that is now in use. Rows may repeat.
select genome, protein, digest, kind, coalesce(current_terms.term, given.term) as term, evidence, source, is_negated
from store.annotations as given
join store.current_links using (source, name, scope)
left join store.current_terms as current_terms on given_term = given.term
where given.term not in (select term from store.stale_terms)
