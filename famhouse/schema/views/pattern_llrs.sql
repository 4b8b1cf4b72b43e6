-- One row per run, node and pattern position: the residues that set the node's subtree apart.
select *
from store.pattern_llrs
