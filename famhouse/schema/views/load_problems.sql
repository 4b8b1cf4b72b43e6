-- One row per thing that a current source holds but that could not be taken as it stood.
-- A name that fits no protein is listed until its protein is loaded.
with unresolved as (
    select mentions.source, mentions.file, mentions.line, links.problem, mentions.name as detail
    from store.links as links
    join store.mentions as mentions using (source, name, scope)
    where links.problem is not null
),

everything as (
    select source, file, line, problem, detail from store.problems
    union all
    select * from unresolved
)

select sources.load, source, file, line, problem, detail
from everything
join store.sources as sources using (source)
