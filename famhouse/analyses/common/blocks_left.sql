-- The blocks less the dead sequences. Those that have shrunk have their new names.
select hit_set, coalesce(name, block) as block, digest
from store.search_blocks
anti join dead using (digest)
left join shrunk using (hit_set, block)
