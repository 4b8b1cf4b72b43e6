-- One row per UniProt entry and protein that it describes, of a genome or of a reference.
select links.genome, protein, accession, entry_name, is_reviewed, secondary_accessions, isoforms, other_names,
    gene, description, taxid, organism, lineage, length, entries.source
from store.uniprot_entries as entries
join store.links as links on links.source = entries.source and links.name = accession
