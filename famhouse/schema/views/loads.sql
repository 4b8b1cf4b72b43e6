-- One row per load or removal of a source.
select load, source, kind, name, release, is_removal, files, checksums, options, row_count, loaded_at
from store.loads
