-- One row per model, with the chosen sequences that HMMER has not yet compared it with.
with compared as (
    select digest, model
    from store.model_hits
    where scan = $scan
),

wanted as (
    select
        model, list(digest order by digest) as digests, list(sequence order by digest) as sequences,
        sum(length(sequence))::bigint as residues
    from chosen_pairs
    anti join compared using (digest, model)
    join batch using (digest)
    group by model
),

named as (
    select model, min(name) as name, any_value(length) as length, min(sequence_cutoff) as cutoff
    from library
    group by model
),

hmms as (
    select name, hmm from store.family_models where run = $library and hmm is not null
    union all
    select model, hmm from store.hmms where library = $loaded
)

select model, hmm, cutoff, digests, sequences, residues * length as cells
from wanted
join named using (model)
join hmms using (name)
order by model
