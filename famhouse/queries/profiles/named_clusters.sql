-- One row per cluster of a run of profiles, with its item.
with described as (
    select cluster, gene, description
    from store.cluster_names
    where run = (select parameters ->> 'clusters' from runs where run = $run)
)

select item, cluster as name, gene, description
from store.profile_items
left join described using (cluster)
where run = $run
