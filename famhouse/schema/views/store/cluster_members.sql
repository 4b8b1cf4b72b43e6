-- One row per run and member of a cluster. A loaded member that fits no protein is still there: its protein is
-- null, and its genome is the one that its file gives, or that it was last found in, or else null.
with links as (
    select source, name, scope, genome,
        case when problem is null then protein end as protein, case when problem is null then digest end as digest
    from store.links
    where starts_with(source, 'clusters:')
),

-- A file may spell a genome's name in its own way.
spelt as (
    select source, scope, min(genome) as spelling
    from (select source, scope, genome from links union all select source, name, genome from store.genome_aliases)
    where scope <> ''
    group by source, scope
)

select run, cluster, genome, protein, digest, version
from store.clusters
join store.protein_versions using (digest)
semi join store.run_versions using (run, genome, version)
union all
select run, cluster, genome, protein, digest, version
from store.orthogroups
join store.run_versions using (run, genome)
union all
select run, cluster, genome, protein, digest, '' as version
from (
    select distinct substr(source, 10) as run, cluster, coalesce(genome, spelling, nullif(scope, '')) as genome,
        protein, digest, coalesce(protein, name) as member
    from store.imported_clusters
    join links using (source, name, scope)
    left join spelt using (source, scope)
)
