-- One row per matrix of `load presence`, gene, and genome that has it.
-- matrix: The name under which the matrix was loaded.
select substr(source, 10) as matrix, gene, coalesce(genome, name) as genome, copies
from store.presence
left join store.genome_aliases using (source, name)
