-- One row per cluster of a run of profiles, with its item. Only those in $only are described, unless that is empty.
with described as (
    select cluster, gene, description
    from store.cluster_names
    where run = (select parameters ->> 'clusters' from runs where run = $run)
        and (len($only::varchar[]) = 0 or cluster in $only::varchar[])
)

select item, cluster as name, gene, description
from store.profile_items
left join described using (cluster)
where run = $run
