-- The library's distinct models that are in none of some sets.
with met as (
    select model
    from store.model_sets
    where scan = $scan and model_set in (select unnest($model_sets::varchar[]))
)

select distinct on (model) model, length, profile
from library
anti join met using (model)
order by model
