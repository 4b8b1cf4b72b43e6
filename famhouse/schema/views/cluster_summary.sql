-- One row per run and cluster.
-- proteins: How many copies it has in all: a protein for each gene, as `gene_copies` counts them.
-- genomes: How many genomes have it.
-- genome_share: That as a share of the run's genomes.
-- kind: `core` if every genome has it, `unique` if only one has, else `accessory`. Null if loaded members of no known genome leave that open.
-- gene: The commonest gene symbol among its proteins.
-- description: The commonest description that says something.
with totals as (
    -- Members of no known genome may be those of a genome that seems to have none.
    select run, count(distinct genome) as total,
        count(genome) < count(*) and not list_has_all(
            list(distinct genome), (select list(distinct genome) from store.genome_proteins)
        ) as may_be_more
    from store.cluster_members
    group by run
),

counted as (
    select run, cluster, count(distinct genome) as genomes, count(genome) = count(*) as is_placed
    from store.cluster_members
    group by run, cluster
),

sizes as (
    select run, cluster, count(*) as proteins from store.member_genes group by run, cluster
)

select run, cluster, proteins, genomes, case when not may_be_more then genomes / total end as genome_share,
    case
        when genomes = total then case when not may_be_more then 'core' end
        when not is_placed then null
        when genomes = 1 then 'unique'
        else 'accessory'
    end as kind,
    gene, description
from counted
join totals using (run)
left join sizes using (run, cluster)
left join store.cluster_names using (run, cluster)
where genomes > 0
