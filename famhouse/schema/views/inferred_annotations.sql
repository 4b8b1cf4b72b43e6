-- One row per run, protein, and name or term that it got from an annotated homologue in another genome or a reference.
select run, genome, protein, kind, term, confidence, source_genome, source_protein, identity, coverage, is_general
from store.inferred_annotations
join store.protein_versions using (genome, digest)
semi join store.run_versions using (run, genome, version)
