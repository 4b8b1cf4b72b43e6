-- One row per protein of a cluster, or domain of a superfamily, in the chosen genomes.
with grouped as (
    select cluster as parent, genome, protein, proteins.digest, 1 as start, length as stop, '' as span
    from clusters
    join store.proteins as proteins using (genome, protein)
    where run = $clusters::varchar
    union all
    select superfamily, genome, protein, digest, start, stop, '/' || start || '-' || stop
    from family_assignments
    where run = $families::varchar
)

from grouped where len($genomes::varchar[]) = 0 or genome in (select unnest($genomes::varchar[]))
