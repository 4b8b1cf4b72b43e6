-- One row per run and domain of a protein, with its superfamily and family.
-- digest: The digest of the protein's sequence.
-- is_doubtful: Whether `family` is only the nearest one: the domain seems new, or the confidence is under 0.5.
--   Every count, summary and figure then takes it for a domain of the superfamily alone.
-- family_name: The family's name in words, if its library gives one.
-- superfamily_name: The superfamily's.
select
    domains.run, genome, protein, start, stop, superfamily, domains.family, superfamily_evalue, family_evalue,
    confidence, closest_domain, is_novel, novelty, last_fork, segments, model, bitscore, digest, model_start,
    model_stop, model_coverage, coalesce(is_novel or confidence < 0.5, false) as is_doubtful,
    own.description as family_name, above.description as superfamily_name
from store.family_domains as domains
left join store.family_spans using (run, digest, start, model)
join store.protein_rows using (digest)
semi join store.run_versions using (run, genome, version)
left join store.family_names as own on own.run = domains.run and own.family = domains.family
left join store.family_names as above on above.run = domains.run and above.family = domains.superfamily
