-- One row per protein, term, evidence and source. NOT rows are in `negated_annotations`.
select distinct genome, protein, kind, term, evidence, source
from store.annotations
join store.current_links using (source, name, scope)
where not is_negated
