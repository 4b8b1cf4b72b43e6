-- One row per protein of `said` (line, name, genome, meaning), with its distinct meanings. Blanks around a name are
-- dropped once its rows are one.
with by_cell as (
    select name, genome, min(line) as line, list(meaning) as meanings from said group by name, genome
)

select regexp_replace(name, '^[\s\pZ]+|[\s\pZ]+$', '', 'g') as name, nullif(trim(genome), '') as genome,
    min(line) as line, list_distinct(flatten(list(meanings))) as meanings
from by_cell
group by 1, 2
order by 1, 2
