-- One row per run of Subgrouping Automata and level of its tree.
select run, alignment, level, subgroups, ass, ass_representatives, t_value, is_chosen, threshold
from store.subgroup_levels
