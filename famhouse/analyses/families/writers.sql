-- The runs that wrote a hierarchy or the alignment that holds its members.
with chosen as (
    select source, alignment
    from store.hierarchies
    where hierarchy = $hierarchy
),

sources as (
    select source from chosen
    union
    select source from store.alignment_rows semi join chosen using (alignment)
)

select substr(source, 5)
from sources
where starts_with(source, 'run:')
order by source
