-- The runs that wrote a hierarchy or an alignment.
with chosen as (
    select source, alignment from store.hierarchies where hierarchy = $hierarchy::varchar
),

sources as (
    select source from chosen
    union
    select source from store.alignment_rows where alignment in (select alignment from chosen union select $alignment)
)

select substr(source, 5)
from sources
where starts_with(source, 'run:')
order by source
