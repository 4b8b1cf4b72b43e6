-- One row per source in the warehouse, with its latest load.
select source, kind, name, release, load, files, checksums, row_count, loaded_at
from store.loads
qualify load = max(load) over (partition by source) and not is_removal
