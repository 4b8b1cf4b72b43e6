-- The annotated profile partners of each sequence in some runs. Methods score on different scales, so only rank counts.
with numbered as (
    select genome, protein, number, is_subject from store.proteins join corpus using (digest)
),

owned as (
    select genome, number, partner, rank
    from profile_partners
    join numbered using (genome, protein)
    where list_contains($runs::varchar[], run)
)

select owned.number, partners.number as partner, 3 / (2 + min(rank)) as strength
from owned
join numbered as partners on partners.genome = owned.genome and partners.protein = owned.partner
where is_subject and owned.number <> partners.number
group by all
