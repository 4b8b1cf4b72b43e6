-- One row per protein, term that it is known NOT to have, evidence and source.
select distinct genome, protein, kind, term, evidence, source
from store.protein_annotations
where is_negated
