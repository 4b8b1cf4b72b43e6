-- What an imported set's hits depend on: its files, and for each genome in scope the sequences that it names.
-- A name in a hit set never passes to another sequence, so a sum of digests notices every change.
select genome, count(*), sum(digest)
from store.current_links
where source = 'hits:' || $hit_set and genome in (select distinct genome from {})
group by genome
union all
select checksums::varchar, 0, 0 from store.sources where source = 'hits:' || $hit_set
