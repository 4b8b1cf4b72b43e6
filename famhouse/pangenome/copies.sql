-- One row per cluster of a run, or gene of a matrix, and genome that has it.
from (
    select cluster, genome, copies from store.cluster_copies where run = $name
    union all
    select gene, genome, copies from presence where matrix = $name
)
where len($genomes::varchar[]) = 0 or list_contains($genomes::varchar[], genome)
