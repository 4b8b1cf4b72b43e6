-- One row per `discover` run and supported subfamily. Its members are in `subgroups` and `subgroup_proteins`.
select subfamilies.run, subfamily, subfamilies.parent, members, phyla, llr, shuffled_llr, representative, alignment
from store.subfamilies as subfamilies
join store.node_llrs as nodes on nodes.run = subfamilies.run and hierarchy = alignment and node = subfamily
