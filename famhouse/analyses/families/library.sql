-- The models of a library, each with its digest and the fields of `Model`.
select model, name, superfamily, family, length, tau, slope, profile, sequence_cutoff, domain_cutoff, clan,
    coalesce(is_once, false) as is_once
from store.family_models
left join (select model as name, clan, is_once from store.hmm_clans where library = $loaded) using (name)
where run = $library
