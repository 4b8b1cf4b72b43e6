-- The names by which sources refer to genomes. Those of one table are told by its source, or by its load.
select true as is_description, load::varchar as "table", genome as name, source
from store.genome_facts
join store.sources using (source)
union all
select false, source, name, source from store.presence_genomes
union all
select false, source, name, source from store.species_trees where name is not null
union all
select distinct false, source, scope, source from store.mentions where scope <> ''
