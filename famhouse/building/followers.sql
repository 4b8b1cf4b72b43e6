-- For each trait of a run of profiles: how many proteins or clusters follow it, and the names of the closest three.
with scores as (
    select trait, genome, protein, q_value,
        row_number() over (partition by trait, genome order by p_value, score desc, protein) as place
    from trait_scores
    where run = $run
),

closest as (
    from scores where place <= 3
),

symbols as (
    select cluster as protein, mode(gene order by gene) as gene
    from clusters
    join store.proteins using (genome, protein)
    where run = (select parameters ->> 'clusters' from runs where run = $run)
        and cluster in (select protein from closest)
    group by cluster
),

named as (
    select trait, genome, list(coalesce(proteins.gene, symbols.gene, protein) order by place) as names
    from closest
    left join store.proteins as proteins using (genome, protein)
    left join symbols using (protein)
    group by trait, genome
)

select scores.trait, scores.genome, count(*) filter (q_value <= 0.05) as significant, any_value(names)
from scores
join named on named.trait = scores.trait and named.genome is not distinct from scores.genome
group by all
order by significant desc, 1, 2
