-- One row per protein and gene that codes for it. Genes are numbered in their order along the contigs, and each
-- has the representative of its longest isoform.
with isoforms as (
    select genome, gene_id, protein, digest, length, contig, start, representative
    from loci
    join representatives using (digest)
),

merged as (
    select genome, gene_id, first(representative order by length desc, digest) as representative,
        min((contig, start)) filter (start is not null) as place, min(digest) as first_digest
    from isoforms
    group by genome, gene_id
),

numbered as (
    select genome, gene_id, representative,
        row_number() over (order by genome, place, first_digest, gene_id) - 1 as gene,
        dense_rank() over (order by genome) - 1 as genome_number,
        if(place is null, -1, dense_rank() over (order by genome, place[1])) as contig
    from merged
)

select genome, protein, digest, gene, genome_number, numbered.contig, numbered.representative
from isoforms
join numbered using (genome, gene_id)
