-- One row per profiled protein or cluster: the way from items to names. A cluster's name stands as the protein.
select run, genome, item, protein, cluster, profile_group, present_in, is_conserved
from store.profile_items
join store.proteins using (genome, digest)
union all
select run, genome, item, cluster as protein, cluster, profile_group, present_in, is_conserved
from store.profile_items
where cluster is not null
