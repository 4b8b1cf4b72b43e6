-- One row per run and ordered pair of orthologues: proteins of two genomes that a speciation parted. The pairs are
-- worked out when they are read, so among many genomes, filter by genome, other_genome or cluster.
-- other_genome: The orthologue's genome.
-- other_protein: The orthologue.
-- relation: `1:1`, `1:n`, `n:1` or `n:m`: how many genes of each of the two genomes are orthologous to the other's.
with loci as not materialized (
    select run, cluster, genome, protein, sides, coalesce(gene_id, digest::varchar) as gene_id
    from store.orthogroups
    semi join (from store.run_versions where version = '') using (run, genome)
    left join store.genes using (genome, protein)
    union all
    select run, cluster, genome, protein, sides, unnest(gene_ids)
    from store.orthogroups
    join store.run_versions using (run, genome)
    join store.past_proteins using (genome, protein, version)
),

members as not materialized (
    select run, cluster, genome, protein, sides, min(gene_id) as gene_id, count(*) > 1 as is_repeated,
        [xor(side, 1) for side in sides] as opposites
    from loci
    group by run, cluster, genome, protein, sides
),

pairs as (
    select run, cluster, one.genome, one.protein, other.genome as other_genome, other.protein as other_protein,
        min(one.gene_id) over of_other <> max(one.gene_id) over of_other or one.is_repeated as is_many,
        min(other.gene_id) over of_one <> max(other.gene_id) over of_one or other.is_repeated as has_many
    from members as one
    join members as other using (run, cluster)
    where one.genome <> other.genome and not list_has_any(one.sides, other.opposites)
    window of_one as (partition by run, cluster, one.genome, other.genome, one.protein),
        of_other as (partition by run, cluster, one.genome, other.genome, other.protein)
)

select run, genome, protein, other_genome, other_protein,
    case when is_many and has_many then 'n:m' when is_many then 'n:1' when has_many then '1:n' else '1:1' end
        as relation,
    cluster
from pairs
