-- One row per protein of a genome, without its residues.
-- is_uncharacterised: Whether it has no description, or one such as `hypothetical protein` that names no function.
-- gene_ids: The genes that code for it, as its file names them; or else its digest, so identical sequences are one.
with named as (
    select genome, protein, list_sort(list(gene_id)) as gene_ids from store.genes group by genome, protein
)

select genome, protein, accession, gene, description, length, digest, is_uncharacterised,
    coalesce(gene_ids, [digest::varchar]) as gene_ids
from store.described_proteins
left join named using (genome, protein)
where not is_reference
