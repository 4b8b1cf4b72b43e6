-- The links of imported hits, with the source as part of the scope. Were both sides of a hit joined on the
-- source itself, the planner could join every query to every subject first.
select source, name, source || chr(9) || scope as scope, genome, protein, digest
from store.current_links
where starts_with(source, 'hits:')
