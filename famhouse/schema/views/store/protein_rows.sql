-- `protein_versions` without `gene_ids`, whose lists are made for every protein even if a query reads none.
select '' as version, genome, protein, gene, description, length, digest from store.proteins where not is_reference
union all
select version, genome, protein, gene, description, length, digest from store.past_proteins
