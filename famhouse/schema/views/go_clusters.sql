-- One row per GO run and protein in a cluster that has annotated members.
-- is_annotated: Whether the run learned from the protein.
with members as (
    select run, genome, protein, digest, false as is_annotated
    from store.go_genomes
    join store.proteins using (genome)
    union all
    select run, genome, protein, digest, true from store.go_training
)

select run, cluster, genome, protein, bool_or(is_annotated) as is_annotated
from store.go_clusters
join members using (run, digest)
group by run, cluster, genome, protein
