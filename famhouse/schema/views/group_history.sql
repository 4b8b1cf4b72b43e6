-- One row per flow of members that created, split, merged or retired a cluster or subgroup.
select run, generation, event, old_group, new_group, members
from store.group_history
