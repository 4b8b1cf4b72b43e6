-- One row per protein, with its group and its sides of duplications. A protein of several loci goes with the first.
with duplications as (
    select gene, list(side order by side) as sides from sides group by gene
),

placed as (
    select genome, protein, digest, min(gene) as gene from loci group by all
)

select genome, protein, digest, label, coalesce(sides, []) as sides
from placed
join labels using (gene)
left join duplications using (gene)
