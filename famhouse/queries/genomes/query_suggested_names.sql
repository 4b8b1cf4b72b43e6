-- Names for a genome's uncharacterised proteins, from the characterised members of their clusters.
--
-- One row per protein that has such relatives, the best supported first. `agreeing` of the `characterised`
-- members have the suggested description, whatever its case.
-- $genome genome: The genome.
-- $run run(clusters): The clusters run. Default: the current one.
with members as not materialized (
    select cluster, genome, protein, description, is_uncharacterised
    from clusters
    join store.genome_proteins using (genome, protein)
    where run = $run
),

unnamed as (
    select * from members where genome = $genome and is_uncharacterised
),

votes as (
    select cluster, min(description) as suggestion, count(*) as agreeing,
        sum(count(*)) over (partition by cluster)::bigint as characterised
    from members
    semi join unnamed using (cluster)
    where not is_uncharacterised
    group by cluster, lower(description)
    qualify row_number() over (partition by cluster order by agreeing desc, suggestion) = 1
)

select protein, description, cluster, suggestion, agreeing, characterised
from unnamed
join votes using (cluster)
order by agreeing desc, protein
