-- One row per genome to predict for, with what is known of its taxon.
select genome, taxid,
    case lower(left(domain, 3)) when 'euk' then true when 'bac' then false when 'arc' then false end as is_eukaryote
from genomes
where proteins > 0 and (len($genomes::varchar[]) = 0 or list_contains($genomes::varchar[], genome))
