-- One row per protein or domain of a group with enough distinct sequences. Identical ones are one member,
-- which is named after the first of them. A group of which no genome has two members is orthologues, and is left out.
with grouped as (
    select cluster as parent, genome, protein, proteins.digest, 1 as start, length as stop, '' as span
    from clusters
    join store.proteins as proteins using (genome, protein)
    where run = $clusters::varchar
    union all
    select superfamily, genome, protein, digest, start, stop, '/' || start || '-' || stop
    from family_assignments
    where run = $families::varchar
),

scoped as (
    from grouped where len($genomes::varchar[]) = 0 or genome in (select unnest($genomes::varchar[]))
),

large as (
    select parent
    from (select distinct parent, genome, digest, start, stop from scoped)
    group by parent
    having count(distinct (digest, start, stop)) >= $least and count(*) > count(distinct genome)
),

in_scope as (
    select *,
        -- Strains share identifiers, and imported clusters may share proteins.
        case when count(distinct digest) over (partition by protein) > 1 then genome || '|' else '' end || protein || span
            || case when count(*) over (partition by genome, protein, span) > 1 then '|' || parent else '' end as name
    from scoped
    semi join large using (parent)
)

select parent, min(name) over (partition by parent, digest, start, stop) as member, genome, protein, digest, start, stop
from in_scope
