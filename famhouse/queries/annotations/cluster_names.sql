-- Names for a genome's uncharacterised proteins, from their clusters. A cluster that has paralogues, or members with
-- other names, may hold several functions, and so names none.
with members as not materialized (
    select cluster, genome, protein, digest, description, is_uncharacterised
    from (select cluster, genome, protein from clusters where run = $run)
    join store.genome_proteins using (genome, protein)
),

unnamed as (
    select * from members where genome = $genome
    qualify is_uncharacterised and count(distinct digest) over (partition by cluster) = 1
),

votes as (
    select cluster, min(description) as suggestion, count(*) as agreeing,
        sum(count(*)) over (partition by cluster)::bigint as characterised, min({'genome': genome, 'protein': protein}) as source
    from members
    semi join unnamed using (cluster)
    where not is_uncharacterised
    group by cluster, lower(description)
    qualify agreeing > 0.75 * characterised
)

select protein, description, cluster, suggestion, agreeing, characterised,
    null::double as confidence, source.genome as source_genome, source.protein as source_protein
from unnamed
join votes using (cluster)
order by agreeing desc, protein
