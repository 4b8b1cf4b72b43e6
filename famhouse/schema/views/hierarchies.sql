-- One row per hierarchy, loaded or inferred.
select hierarchy, alignment, scheme, source
from store.hierarchies
