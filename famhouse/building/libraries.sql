-- The hierarchies to find domains by: those that were loaded with their members' sequences.
select hierarchy
from store.hierarchies
where not starts_with(source, 'run:') and alignment in (select alignment from store.alignment_rows)
order by hierarchy
