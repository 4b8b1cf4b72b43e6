-- One row per cluster: its genomes, and the sequence of the longest isoform in each.
with longest as (
    select cluster, genome, first(sequence order by length(sequence) desc, digest) as sequence
    from clusters
    join store.sequences using (digest)
    where run = $run and cluster in (select unnest($clusters::varchar[]))
    group by cluster, genome
)

select cluster, list(genome order by genome) as genomes, list(sequence order by genome) as sequences
from longest
group by cluster
