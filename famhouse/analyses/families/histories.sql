-- One row per sequence of the batch, with the sets of models that it has been screened against.
with met as (
    select digest, list(model_set order by model_set) as model_sets
    from store.screened_sequences
    semi join batch using (digest)
    where scan = $scan
    group by digest
)

select digest, coalesce(model_sets, []) as model_sets
from batch
left join met using (digest)
