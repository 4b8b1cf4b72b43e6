-- One row per protein or domain of a group with enough distinct sequences. Identical ones are one member,
-- which is named after the first of them. A group of which no genome has two members is orthologues, and is left out.
with large as (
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
