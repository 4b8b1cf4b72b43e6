-- Up to $most of a cluster's distinct sequences, each as its first protein. The phyla take turns, and each gives its
-- commonest sequence first.
with alike as (
    select digest, unnest(min({'genome': genome, 'protein': protein})), count(*) as identical,
        count(*) over () as distinct_sequences
    from clusters
    where run = $run and cluster = $cluster
    group by digest
),

phyla as (
    select genome, phylum from genomes
),

chosen as (
    from alike
    left join phyla using (genome)
    order by row_number() over (partition by phylum order by identical desc, digest), digest
    limit $most
)

select genome, protein, gene, phylum, identical, distinct_sequences, sequence
from chosen
join store.sequences using (digest)
left join store.proteins using (genome, protein)
order by genome, protein
