-- One row per genome, with how much of it is known and what the current runs found. A count is null if its
-- analysis has not covered the genome.
-- median_length: The median length of its proteins.
-- uncharacterised: How many of its proteins have a description that names no function.
-- clusters: How many clusters it has.
-- core_proteins: How many of its proteins are in clusters that every genome has.
-- unique_proteins: How many are in clusters that no other genome has.
-- with_domains: How many have a domain.
-- families: How many families it has, as `family_summary` counts them.
-- with_known_go: How many of its proteins have a loaded GO term.
-- with_predicted_go: How many have a predicted GO term that scores 0.3 or more.
with described as (
    select genome, median(length) as median_length, count(*) filter (is_uncharacterised) as uncharacterised
    from store.genome_proteins
    group by genome
),

copies as (
    select genome, cluster, count(protein) as proteins
    from store.cluster_members
    where run in (select run from runs where is_current)
    group by genome, cluster
),

spread as (
    select cluster, count(*) as genomes, count(*) = (select count(distinct genome) from copies) as is_core
    from copies
    group by cluster
),

clustered as (
    select genome, count(*) as clusters, (select count(genome) = count(*) from copies) as is_placed,
        coalesce(sum(proteins) filter (is_core), 0)::bigint as core_proteins,
        coalesce(sum(proteins) filter (genomes = 1 and not is_core), 0)::bigint as unique_proteins
    from copies
    join spread using (cluster)
    group by genome
    having sum(proteins) > 0
),

classified as (
    select genome, count(distinct protein) as with_domains, count(distinct run || chr(9) || family) as families
    from store.run_genomes
    left join store.trusted_domains using (run, genome)
    where run in (select run from runs where is_current and analysis = 'families')
    group by genome
),

known as (
    select genome, count(distinct protein) as with_known_go from annotations where kind = 'go' group by genome
),

predicted as (
    select genome, count(distinct protein) as with_predicted_go
    from go_genomes
    left join (select * from go_predictions where score >= 0.3::float) using (run, genome)
    where run in (select run from runs where is_current)
    group by genome
)

select
    genome, taxid, species, domain, phylum, release, proteins, median_length,
    coalesce(uncharacterised, 0) as uncharacterised,
    clusters,
    -- Loaded members of no known genome leave open which clusters are core or unique.
    case when is_placed then core_proteins end as core_proteins,
    case when is_placed then unique_proteins end as unique_proteins,
    with_domains, families,
    coalesce(with_known_go, 0) as with_known_go,
    with_predicted_go
from genomes
left join described using (genome)
left join clustered using (genome)
left join classified using (genome)
left join known using (genome)
left join predicted using (genome)
