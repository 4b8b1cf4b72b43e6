-- One row per evaluation of subgroups, subgroup and label among its members.
select run, subgroup, is_dropout, label, members
from store.subgroup_labels
