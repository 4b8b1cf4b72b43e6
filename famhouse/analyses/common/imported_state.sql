-- What an imported set's hits between sequences depend on: its files, and what its names resolve to.
select name, scope, digest from store.current_links where source = 'hits:' || $hit_set
union
select checksums::varchar, '', 0 from store.sources where source = 'hits:' || $hit_set
