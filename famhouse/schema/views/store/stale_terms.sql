-- One row per source and GO term that it uses, but that the loaded GO has neither in use nor replaced.
select source, term, file, line
from store.term_mentions
where term not in (select given_term from store.current_terms)
    and exists (select 1 from store.terms where starts_with(term, 'GO:'))
