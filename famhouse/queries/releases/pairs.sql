-- One row per protein of either snapshot, with its identifier in each. Accessions pair first, then identifiers.
with by_accession as (
    select genome, old.protein as old_protein, new.protein as new_protein
    from old_proteins as old
    join new_proteins as new using (genome, lasting)
),

old_left as (
    select genome, protein from old_proteins except select genome, old_protein from by_accession
),

new_left as (
    select genome, protein from new_proteins except select genome, new_protein from by_accession
),

paired as (
    select * from by_accession
    union all
    select genome, old_left.protein, new_left.protein from old_left full join new_left using (genome, protein)
)

select paired.genome, old_protein, new_protein, coalesce(new_protein, old_protein) as protein, old, new
from paired
left join old_proteins as old on old.genome = paired.genome and old.protein = old_protein
left join new_proteins as new on new.genome = paired.genome and new.protein = new_protein
