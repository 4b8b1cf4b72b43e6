-- The weights of the lineages whose models were not fitted again.
from store.go_weights
semi join (select unnest($prefixes::varchar[]) as prefix) on starts_with(matrix, prefix)
where run = $run
