-- The weights of the lineages that have nothing to score.
from store.go_weights
semi join (select unnest($prefixes::varchar[]) as prefix) on starts_with(matrix, prefix)
where run = $run
