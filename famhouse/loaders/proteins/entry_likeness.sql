-- The accessions of each source: all of them, or those of the genome or reference that the user named.
select source, accession as key from store.uniprot_entries where genome = coalesce($genome, genome)
union all
select source, name
from store.links
where genome = $genome and source in (select source from store.uniprot_entries where not is_reference)
