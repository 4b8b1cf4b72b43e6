-- One row per protein of a genome, as it is now and as stale runs read it.
-- version: Empty for the present one.
select '' as version, genome, protein, accession, gene, description, length, digest, is_uncharacterised, gene_ids
from store.genome_proteins
union all
select version, genome, protein, accession, gene, description, length, digest, is_uncharacterised, gene_ids
from store.past_proteins
