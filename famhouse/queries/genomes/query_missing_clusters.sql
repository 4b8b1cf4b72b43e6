-- The clusters that a genome lacks although most others have them: lost genes, or gaps in its assembly.
--
-- One row per cluster, the most widespread first. A gene that the genome has as part of a longer protein is not lost:
-- `fused_in` names that protein.
-- $genome genome: The genome.
-- $share share = 0.9: The least share of the other genomes.
-- $run run(clusters): The clusters run. Default: the current one.
with own as (
    -- A member of no known genome may be its own.
    select distinct cluster from store.cluster_members where run = $run and coalesce(genome, $genome) = $genome
),

others as (
    select count(distinct genome) as total from store.cluster_members where run = $run and genome <> $genome
),

missing as (
    select cluster, count(distinct genome) as genomes, genomes / (select total from others) as share_of_others
    from store.cluster_members
    anti join own using (cluster)
    where run = $run
    group by cluster
    having share_of_others >= $share
),

wanted as (
    select cluster, digest as query, length
    from store.cluster_members
    semi join missing using (cluster)
    join store.proteins using (genome, protein, digest)
    where run = $run
),

-- Most of a member is in a protein half as long again, at about 35% identity or more.
fused as (
    select cluster, first(own.protein order by bitscore desc, own.protein) as fused_in
    from store.sequence_hits
    join wanted using (query)
    join store.proteins as own on own.digest = subject and own.genome = $genome
    where query_stop - query_start >= 0.75 * wanted.length and own.length >= 1.5 * wanted.length
        and bitscore >= 0.5 * wanted.length
    group by cluster
)

select cluster, genomes, share_of_others,
    mode(gene order by gene) as gene,
    mode(description order by description) filter (not is_uncharacterised) as description,
    any_value(fused_in) as fused_in
from store.cluster_members
join missing using (cluster)
left join fused using (cluster)
left join store.genome_proteins using (genome, protein)
where run = $run
group by cluster, genomes, share_of_others
order by genomes desc, cluster
