-- One row per run and family that it found. A domain counts unless it `is_doubtful`.
-- family: The family; with a plain library, the model.
-- description: What the library says of the family.
-- domains: How many domains it has, counting for each gene the isoform with the most.
-- proteins: How many genes have one, as `gene_copies` counts them.
-- genomes: How many genomes have one.
-- genome_share: That as a share of the run's genomes.
-- doubtful: How many more domains are closest to it, but do not count.
-- confidence: The median confidence of its domains.
-- gene: The commonest gene symbol among its proteins.
-- protein_name: The commonest description among those of its proteins that are characterised.
-- superfamily_name: What the library says of the superfamily.
with totals as (
    select run, count(*) as total from store.run_genomes group by run
),

by_protein as (
    select run, family, genome, unnest(any_value(gene_ids)) as gene_id, count(*) as domains
    from store.trusted_domains
    join store.run_proteins using (run, genome, protein)
    group by run, family, genome, protein
),

sizes as (
    select run, family, sum(domains)::bigint as domains, count(*) as proteins
    from (select run, family, max(domains) as domains from by_protein group by run, family, genome, gene_id)
    group by run, family
),

counted as (
    select run, min(superfamily) as superfamily, family, count(distinct genome) as genomes,
        median(confidence) as confidence, mode(gene order by gene) as gene,
        mode(description order by description) filter (not is_uncharacterised) as protein_name,
        min(superfamily_name) as superfamily_name
    from store.trusted_domains
    join store.run_proteins using (run, genome, protein)
    where family is not null
    group by run, family
),

doubted as (
    select run, closest_family as family, count(*) as doubtful
    from store.trusted_domains
    where is_doubtful
    group by run, closest_family
)

select run, superfamily, family, description, domains, proteins, genomes, genomes / total as genome_share,
    coalesce(doubtful, 0) as doubtful, confidence, gene, protein_name, superfamily_name
from counted
join totals using (run)
join sizes using (run, family)
left join doubted using (run, family)
left join store.family_names using (run, family)
