-- A cluster's proteins as members of a family. An identifier that two genomes share gets the genome before it.
with chosen as (
    select genome, protein
    from clusters
    where run = $run and cluster = $cluster and (len($genomes::varchar[]) = 0 or genome in $genomes::varchar[])
)

select
    if(count(*) over (partition by protein) = 1, protein, genome || '|' || protein) as member,
    row_number() over (order by genome, protein) as ordinal,
    genome,
    protein,
    digest,
    1 as start,
    length as stop
from chosen
join store.proteins using (genome, protein)
