-- The library behind the latest current families run of a hierarchy, or of any; null if there is none.
select arg_max(library.run, families.snapshot)
from store.runs as families
join store.runs as library on list_contains(json_keys(families.upstream), library.run)
where families.analysis = 'families' and families.is_current and library.analysis = 'family-library'
    and (library.parameters ->> 'hierarchy') = coalesce($hierarchy::varchar, library.parameters ->> 'hierarchy')
