-- One row per genome to predict for, with what is known of its taxon. `taxa` are all that it lies in, if those are loaded.
with recursive chosen as (
    select genome, taxid, lower(left(domain, 3)) as domain
    from genomes
    where proteins > 0 and (len($genomes::varchar[]) = 0 or list_contains($genomes::varchar[], genome))
),

above(genome, taxid, parent) as (
    select genome, current_taxid, parent from chosen join store.taxa using (taxid)
    union
    select genome, taxa.taxid, taxa.parent from above join store.taxa as taxa on taxa.taxid = above.parent
)

select genome, taxid, domain, taxa,
    case domain when 'euk' then true when 'bac' then false when 'arc' then false end as is_eukaryote
from chosen
left join (select genome, list_sort(list(taxid::varchar)) as taxa from above group by genome) using (genome)
