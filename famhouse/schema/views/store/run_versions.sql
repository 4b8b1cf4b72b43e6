-- One row per run and genome that it covered, with the version of the genome that it read.
-- Results by sequence reach proteins by `join store.protein_versions using (digest) semi join store.run_versions
-- using (run, genome, version)`. With a plain join, the planner may pair every result with every genome first.
select run, genome, coalesce(version, '') as version
from store.run_genomes
left join store.past_genomes using (run, genome)
