-- What describes each sequence: its annotations of some kinds, and its `models`.
select distinct digest, kind, term
from store.protein_annotations
semi join corpus using (digest)
where not is_negated and list_contains($kinds::varchar[], kind)
union
select digest, 'model', term from models
