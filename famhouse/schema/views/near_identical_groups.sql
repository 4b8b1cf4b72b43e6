-- One row per `dereplicate` run and protein, with the group of near-identical sequences that it is in.
-- is_representative: Whether its own sequence stands for the group.
select run, genome, protein, representative, digest = representative as is_representative
from store.representatives
join store.protein_versions using (digest)
semi join store.run_versions using (run, genome, version)
