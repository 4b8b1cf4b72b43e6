-- One row per protein and locus whose position its file gave. A gene's isoforms have a row each, and so has each
-- locus of a RefSeq protein that the genome codes for twice.
select genome, protein, locus_tag, contig, start, stop, strand, gene_id, circumference
from store.genes
where start is not null
