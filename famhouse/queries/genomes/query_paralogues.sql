-- The clusters of which a genome has several copies, beside the number that other genomes have.
--
-- One row per cluster, the greatest expansion first. `usual_copies` is the median among the other genomes that
-- have the cluster. Identical proteins count once.
-- $genome genome: The genome.
-- $run run(clusters): The clusters run. Default: the current one.
with own as (
    select cluster, count(distinct clusters.digest) as copies,
        mode(description order by description) as description,
        list(coalesce(gene, protein) order by gene, protein) as members
    from clusters
    join store.proteins using (genome, protein)
    where run = $run and genome = $genome
    group by cluster
    having copies > 1
),

elsewhere as (
    select cluster, count(distinct digest) as copies
    from clusters
    semi join own using (cluster)
    where run = $run and genome <> $genome
    group by cluster, genome
),

usual as (
    select cluster, median(copies) as usual_copies, count(*) as other_genomes from elsewhere group by cluster
)

select cluster, copies, usual_copies, coalesce(other_genomes, 0) as other_genomes, description, members
from own
left join usual using (cluster)
order by copies - coalesce(usual_copies, 0) desc, cluster
