-- One row per term that is in use.
select term, max(name) as name, max(aspect) as aspect
from store.terms
where not is_obsolete
group by term
