-- One row per name that the annotations use, with where it first stands and what else it may go by.
select source, name, scope, max(other_names) as other_names, min(symbol) as symbol, min(taxid) as taxid,
    unnest(min({'file': file, 'line': line}))
from new_annotations
group by source, name, scope
