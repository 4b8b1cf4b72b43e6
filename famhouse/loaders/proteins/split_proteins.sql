-- The cleaned proteins, each in a genome named after its organism. Taxa of one name are told apart by number.
with organisms as (
    select coalesce(taxid::varchar, organism) as taxon,
        trim(regexp_replace(min(organism), '[^\pL\pN]+', '_', 'g'), '_') as name
    from cleaned
    group by taxon
),

named as (
    select taxon, if(count(*) over (partition by name) > 1, name || '_' || taxon, name) as name from organisms
)

select cleaned.*, places.* exclude (place) replace (coalesce(name, 'taxon_' || taxon) as genome, false as is_reference)
from cleaned
join places using (place)
left join named on taxon = coalesce(taxid::varchar, organism)
