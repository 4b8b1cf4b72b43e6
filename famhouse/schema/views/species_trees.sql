-- One row per tree of `load species-tree` and node.
-- tree: The name under which the tree was loaded.
-- genome: At a tip, the genome; or the tip's label, if that fits none.
select substr(source, 14) as tree, node, parent, coalesce(genome, name) as genome, length
from store.species_trees
left join store.genome_aliases using (source, name)
