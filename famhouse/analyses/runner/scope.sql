-- The proteins of the genomes that a run covers.
select genome, protein, digest, length
from store.proteins
where not is_reference and (len($genomes::varchar[]) = 0 or genome in (select unnest($genomes::varchar[])))
