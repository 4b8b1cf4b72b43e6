-- The orders of families that the proteins of a cluster have. More than one points to a fusion, a fragment or
-- a cluster that joins two families.
--
-- One row per order of families from the N terminus, the commonest first. The superfamily stands for a family
-- that is in doubt.
-- $cluster cluster: The cluster.
-- $run run(clusters): The clusters run. Default: the current one.
-- $families run(families): The families run. Default: the newest current one.
with members as (
    select genome, protein
    from clusters
    where run = $run and cluster = $cluster and genome in (select genome from store.run_genomes where run = $families)
),

orders as (
    select genome, protein, list(coalesce(family, superfamily) order by start) as families
    from store.trusted_domains
    join members using (genome, protein)
    where run = $families
    group by genome, protein
)

select coalesce(families, []) as families, count(*) as proteins, count(distinct genome) as genomes,
    min(protein) as example
from members
left join orders using (genome, protein)
group by all
order by proteins desc, families
