-- One row per run and cluster.
-- proteins: How many proteins it has.
-- genomes: How many genomes have it.
-- genome_share: That as a share of the run's genomes.
-- kind: `core` if every genome has it, `unique` if only one has, else `accessory`.
-- gene: The commonest gene symbol among its proteins.
-- description: The commonest description that says something.
with members as (
    select run, cluster, genome, gene,
        case when not regexp_matches(description, '(?i)hypothetical|uncharacteri[sz]ed') then description end
            as description
    from clusters
    join store.proteins using (genome, protein)
),

totals as (
    select run, count(distinct genome) as total from members group by run
),

counted as (
    select run, cluster, count(*) as proteins, count(distinct genome) as genomes,
        mode(gene order by gene) as gene, mode(description order by description) as description
    from members
    group by run, cluster
)

select run, cluster, proteins, genomes, genomes / total as genome_share,
    case when genomes = total then 'core' when genomes = 1 then 'unique' else 'accessory' end as kind,
    gene, description
from counted
join totals using (run)
