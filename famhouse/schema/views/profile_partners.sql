-- One row per run, focus protein and one of the proteins whose profiles are most like its own.
-- genome: The focus genome; null in a run over clusters.
-- protein: The focus protein, or in a run over clusters the cluster.
-- partner: Another protein of the same genome, or another cluster.
-- score: How alike the two profiles are: higher is closer, and the same whichever is named first.
-- rank: The partner's place among the protein's partners, from 1.
with pairs as (
    select run, genome, protein, unnest(partners) as item, unnest(scores) as score,
        generate_subscripts(partners, 1) as rank
    from store.profile_partners
    join store.profiled using (run, genome, item)
)

select run, nullif(genome, '') as genome, pairs.protein, named.protein as partner, score, rank
from pairs
join store.profiled as named using (run, genome, item)
