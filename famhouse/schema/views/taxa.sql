-- One row per NCBI taxon, and per identifier that was merged into one.
select taxid, current_taxid, parent, rank, name, species, genus, phylum, domain
from store.taxa
