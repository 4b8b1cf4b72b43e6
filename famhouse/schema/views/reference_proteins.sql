-- One row per protein of a reference.
-- reference: The reference's name; other views give it as `genome`.
select genome as reference, protein, accession, gene, description, length, sequence, taxid, digest
from store.proteins
join store.sequences using (digest)
where is_reference
