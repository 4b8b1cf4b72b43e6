-- One row per GO run and protein in a cluster that has annotated members.
-- is_annotated: Whether the run learned from the protein.
with members as (
    select run, genome, protein, digest, false as is_annotated
    from store.go_genomes
    left join store.past_genomes as past using (run, genome)
    join store.protein_versions as proteins using (genome)
    where proteins.version = coalesce(past.version, '')
    union all
    select run, genome, protein, digest, true from store.go_training
)

select run, cluster, genome, protein, bool_or(is_annotated) as is_annotated
from store.go_clusters
join members using (run, digest)
group by run, cluster, genome, protein
