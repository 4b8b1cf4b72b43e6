-- One row per sequence of the other genomes that no focus protein hits, the shortest first, with those genomes.
with unclaimed as (
    select digest, list(distinct place) as places
    from store.proteins
    join places using (genome)
    anti join hit using (digest)
    where length <= 2 * $longest
    group by digest
)

select digest, list_sort(places) as places, sequence
from unclaimed
join store.sequences using (digest)
order by length(sequence), digest
