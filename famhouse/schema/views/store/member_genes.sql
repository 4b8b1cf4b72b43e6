-- One row per run, cluster and copy in it, as `gene_copies` counts them. A member that fits no protein is a copy.
with by_locus as (
    -- Roary may put the loci of one RefSeq protein in different clusters.
    select substr(source, 10) as run, cluster, genome, protein, name as gene_id
    from store.imported_clusters
    join store.current_links using (source, name, scope)
    where name <> protein
),

-- Not by the lists of `protein_versions`, which are made for every protein even if one cluster is wanted.
members as not materialized (
    select run, cluster, genome, protein, coalesce(gene_id, digest::varchar) as gene_id
    from store.cluster_members
    left join store.genes using (genome, protein)
    where protein is not null and version = ''
    union all
    select run, cluster, genome, protein, unnest(coalesce(gene_ids, [protein]))
    from store.cluster_members
    left join store.past_proteins using (genome, protein, version)
    where version <> ''
)

select distinct run, cluster, genome, gene_id
from members
anti join by_locus
    on by_locus.run = members.run and by_locus.genome = members.genome and by_locus.protein = members.protein
    and by_locus.gene_id = members.gene_id and by_locus.cluster <> members.cluster
union all
select run, cluster, genome, null from store.cluster_members where protein is null
