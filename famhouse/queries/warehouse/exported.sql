-- The proteins to write, each once.
select genome, protein, gene, description, digest
from store.proteins
semi join {} as wanted using (genome, protein)
where len($genome::varchar[]) = 0 or list_contains($genome::varchar[], genome)
