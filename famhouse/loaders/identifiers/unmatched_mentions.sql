-- The mentions that are not the exact identifier of a genome's protein.
select source, name, scope, other_names, symbol, taxid
from store.mentions
anti join (from candidates where not is_reference or scope <> '') using (source, name, scope)
where source in (select unnest($sources))
