-- One row per protein of a genome and gene that codes for it. Copies of anything are counted as distinct `gene_id`:
-- isoforms count once, and each locus of a repeated protein counts. Where the file names no gene, identical
-- sequences count once.
-- gene_id: The gene, as the file names it, or else the digest of the protein's sequence.
select genome, protein, coalesce(gene_id, digest::varchar) as gene_id
from store.proteins
left join store.genes using (genome, protein)
where not is_reference
