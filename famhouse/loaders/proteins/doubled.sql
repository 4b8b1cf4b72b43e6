-- The genomes in which most proteins have an identical twin, as when two assemblies or two databases are merged.
with by_sequence as (
    select source, genome, min(file) as file, count(distinct protein) as proteins
    from loci
    where not is_reference
    group by source, genome, digest
)

select source, min(file) as file, 'proteome holds most sequences twice' as problem,
    format('{}: {:,} proteins, {:,} sequences', genome, sum(proteins), count(*)) as detail
from by_sequence
group by source, genome
having 2 * sum(proteins) filter (proteins > 1) > sum(proteins) and count(*) > 1
