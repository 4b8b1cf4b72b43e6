-- One row per run and cluster that has a name: its commonest gene symbol, and description that says something.
with names as (
    select run, cluster, gene, description, count(*) as members
    from store.cluster_members
    join store.protein_rows using (genome, protein, version)
    group by run, cluster, gene, description
),

genes as (
    select run, cluster, first(gene order by members desc, gene) as gene
    from (select run, cluster, gene, sum(members) as members from names where gene is not null group by all)
    group by run, cluster
),

descriptions as (
    select run, cluster, first(description order by members desc, description) as description
    from (select run, cluster, description, sum(members) as members from names group by all)
    where not regexp_matches(description, '(?i)hypothetical|uncharacteri[sz]ed')
    group by run, cluster
)

select run, cluster, gene, description from genes full join descriptions using (run, cluster)
