-- One row per imported hit of the focus, and genome that has its subject. With $reverse, the hits onto the focus.
select item, place, if($reverse, query_digest, subject_digest) as subject,
    coalesce(bitscore, 0) as bitscore, coalesce(evalue, 'nan') as evalue
from store.imported_protein_hits as hits
join focus_items on focus_items.digest = if($reverse, subject_digest, query_digest)
join places on places.genome = if($reverse, query_genome, subject_genome)
where hit_set = $hit_set and if($reverse, subject_genome, query_genome) = $focus
