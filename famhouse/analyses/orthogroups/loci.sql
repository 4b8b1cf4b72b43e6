-- The proteins to group, each with its genes and their positions, if those are known.
select genome, protein, digest, length, gene_id, contig, start
from chosen
join gene_copies using (genome, protein)
left join genes using (genome, protein, gene_id)
