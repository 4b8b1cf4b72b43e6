-- One row per protein of $genomes, with the accession that follows it across releases, if unique in its genome.
select genome, protein, gene, description, length, digest,
    if(count(*) over (partition by genome, lasting) = 1, lasting, null) as lasting
from (select *, split_part(accession, '.', 1) as lasting from store.proteins)
where genome in (select unnest($genomes::varchar[]))
