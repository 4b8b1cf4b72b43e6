-- One row per protein, term, evidence and source. An alternative or replaced term appears as the term in use,
-- and a GO term that the loaded ontology lacks is in `load_problems` instead. NOT rows are in `negated_annotations`.
select distinct genome, protein, kind, term, evidence, source
from store.protein_annotations
where not is_negated
