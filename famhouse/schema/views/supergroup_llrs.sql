-- One row per run, supergroup and node within it, with what the node contributes to the supergroup's contrast.
select *
from store.supergroup_llrs
