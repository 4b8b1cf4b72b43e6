-- One row per run, member and node on its path from the root, with what it contributes to that contrast.
select *
from store.path_llrs
