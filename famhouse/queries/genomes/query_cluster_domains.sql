-- The orders of families that the proteins of a cluster have. More than one points to a fusion, a fragment or
-- a cluster that joins two families.
--
-- One row per order of families from the N terminus, the commonest first.
-- $cluster cluster: The cluster.
-- $run run(clusters): The clusters run. Default: the current one.
-- $families run(families): The families run. Default: the newest current one.
with members as (
    select genome, protein, digest
    from clusters
    where run = $run and cluster = $cluster and genome in (select genome from store.run_genomes where run = $families)
),

orders as (
    select digest, list(coalesce(family, superfamily) order by start) as families
    from store.family_domains
    semi join members using (digest)
    where run = $families
    group by digest
)

select coalesce(families, []) as families, count(*) as proteins, count(distinct genome) as genomes,
    min(protein) as example
from members
left join orders using (digest)
group by all
order by proteins desc, families
