-- One row per run and genome that it predicted for, with the lineage that the genome was taken to be of.
select run, genome, lineage, is_eukaryote
from store.go_genomes
