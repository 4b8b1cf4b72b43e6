-- The inferred products of a genome's uncharacterised proteins, with what their clusters say of them, if any.
with members as not materialized (
    select cluster, genome, protein, description, is_uncharacterised
    from (select cluster, genome, protein from clusters where run = $run::varchar)
    join store.genome_proteins using (genome, protein)
),

named as (
    select protein, own.description, cluster, term as suggestion, confidence, source_genome, source_protein, is_general
    from inferred_annotations
    join store.genome_proteins as own using (genome, protein)
    left join members using (genome, protein)
    where run = $annotation and genome = $genome and kind = 'product' and own.is_uncharacterised
),

votes as (
    select named.protein, count(*) filter (lower(members.description) = lower(suggestion)) as agreeing, count(*) as characterised
    from named
    join members using (cluster)
    where not is_uncharacterised
    group by named.protein
)

select protein, description, cluster, suggestion, agreeing, characterised, confidence, source_genome, source_protein
from named
left join votes using (protein)
order by is_general, confidence desc, protein
