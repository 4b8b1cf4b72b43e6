-- One row per member of a hierarchy, with the deepest node that holds it.
select hierarchy, member, node, taxid, phylum
from store.hierarchy_members
