-- One row per InterPro entry or keyword and GO term that it implies, as the term that is now in use.
select distinct mappings.term, coalesce(current_terms.term, go_term) as go_term
from store.term_mappings as mappings
left join store.current_terms as current_terms on given_term = go_term
