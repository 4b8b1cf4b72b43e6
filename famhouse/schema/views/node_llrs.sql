-- One row per run and node, with the LLR of its contrast and the diversity of its members.
select *
from store.node_llrs
