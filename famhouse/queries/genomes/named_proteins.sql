-- One row per name and protein that it stands for: by identifier, or else by accession or alias, or else by gene.
with names as (
    select distinct unnest($names::varchar[]) as name
),

fits as (
    select name, genome, protein, 1 as rank from store.proteins join names on name = protein
    union all
    select name, genome, protein, 2 from store.proteins join names on name = accession
    union all
    select name, genome, protein, 2 from store.proteins join names on name = split_part(accession, '.', 1)
    union all
    select name, genome, protein, 2 from store.aliases join names on name = alias
    union all
    select name, genome, protein, 3 from store.proteins join names on lower(name) = lower(gene)
)

select distinct name, genome, protein
from fits
where genome = coalesce($genome, genome)
qualify rank = min(rank) over (partition by name)
