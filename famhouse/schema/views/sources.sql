-- One row per source in the warehouse, with its current release.
select source, kind, name, release, load, row_count, loaded_at
from store.sources
