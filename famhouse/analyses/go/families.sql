-- The families and superfamilies of each sequence in some runs. Two runs may use one name for different things.
select digest, unnest([superfamily, family]) || ' (' || run || ')' as name
from family_assignments
where list_contains($runs::varchar[], run)
