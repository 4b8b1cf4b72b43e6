-- One row per profiled protein or cluster: the way from items to names. A cluster's name stands as the protein.
select run, genome, item, protein, digest, cluster, profile_group, present_in, is_conserved
from store.profile_items
join store.protein_versions as proteins using (genome, digest)
left join store.past_genomes as past using (run, genome)
where proteins.version = coalesce(past.version, '')
union all
select run, genome, item, cluster as protein, digest, cluster, profile_group, present_in, is_conserved
from store.profile_items
where cluster is not null
