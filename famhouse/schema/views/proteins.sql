-- One row per protein of a genome. The proteins of references are in `reference_proteins`.
select genome, protein, accession, gene, description, length, sequence, taxid, digest
from store.proteins
join store.sequences using (digest)
where not is_reference
