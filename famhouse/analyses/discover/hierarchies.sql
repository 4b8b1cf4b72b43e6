-- A hierarchy for each group, and the library if there is anything in it.
select distinct unnest([alignment, $run]) as hierarchy, hierarchy as alignment, 'plain' as scheme
from named
