-- One row per protein, with the accession that follows it across releases where that is unique in its genome.
select genome, protein, gene, description, length, digest,
    if(count(*) over (partition by genome, lasting) = 1, lasting, null) as lasting
from (select *, split_part(accession, '.', 1) as lasting from store.proteins)
