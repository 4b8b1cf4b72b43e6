-- One row per node of a hierarchy.
select hierarchy, node, parent, depth, description
from store.hierarchy_nodes
