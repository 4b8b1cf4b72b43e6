-- One row per run and domain of a protein, with its superfamily and family.
-- digest: The digest of the protein's sequence.
select
    run, genome, protein, start, stop, superfamily, family, superfamily_evalue, family_evalue, confidence,
    closest_domain, is_novel, novelty, last_fork, segments, model, bitscore, digest, model_start, model_stop,
    model_coverage
from store.family_domains
left join store.family_spans using (run, digest, start, model)
join store.protein_versions using (digest)
semi join store.run_versions using (run, genome, version)
