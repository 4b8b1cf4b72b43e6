-- One row per further name of a protein: from its own file, or from a UniProt entry of it.
select source, alias, genome, protein from store.protein_aliases
union all
select entries.source, unnest([accession, entry_name] || secondary_accessions || isoforms || other_names),
    links.genome, protein
from store.uniprot_entries as entries
join store.links as links on links.source = entries.source and links.name = accession
