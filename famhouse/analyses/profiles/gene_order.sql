-- One row per gene of the chosen proteins that has a position, with the sequence of its longest protein.
select genome, contig, min(start) as start, arg_max(digest, (length, digest)) as digest
from genes
join chosen using (genome, protein)
group by genome, contig, coalesce(gene_id, protein || ' ' || start)
