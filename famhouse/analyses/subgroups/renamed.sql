-- The line of a run's history that records a new name.
select
    (select max(generation) + 1 from store.group_history where run = $run) as generation,
    'renamed' as event, $old as old_group, $new as new_group, count(*) as members
from store.subgroups
where run = $run and subgroup = $new
