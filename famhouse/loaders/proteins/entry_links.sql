-- Each entry's proteins: those of proteomes that it describes, and the one that it or its twin added.
select source, accession as name, '' as scope, genome, protein, digest
from entry_matches
union all
select entries.source, entries.accession, '', added.genome, added.protein, added.digest
from store.uniprot_entries as entries
join entry_homes as homes using (source, genome)
join entry_additions as added on added.genome = home and added.protein = entries.accession
