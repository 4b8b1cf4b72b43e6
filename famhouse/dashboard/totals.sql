-- One row: how much the warehouse holds. What it has none of is null.
with latest as (
    select run from runs where is_current
),

grouped as (
    select cluster from store.clusters semi join latest using (run)
    union
    select cluster from store.orthogroups semi join latest using (run)
    union
    select cluster from store.imported_clusters where substr(source, 10) in (from latest)
),

found as (
    select distinct run, family from store.trusted_domains semi join latest using (run) where family is not null
)

select
    (select count(distinct genome) from store.known_genomes) as genomes,
    (select count(*) from store.proteins where not is_reference) as proteins,
    (select nullif(count(*), 0) from store.proteins where is_reference) as reference_proteins,
    (select nullif(count(*), 0) from store.annotations) as annotations,
    (select nullif(count(*), 0) from grouped) as clusters,
    (select nullif(count(*), 0) from found) as families,
    (select nullif(count(*), 0) from store.subfamilies semi join latest using (run)) as subfamilies,
    (select nullif(count(distinct trait), 0) from traits) as traits
