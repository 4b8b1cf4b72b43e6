-- The trusted family of each domain of each sequence, in some runs. Two runs may use one name for different things.
-- A superfamily is no evidence: a fold has many functions.
select digest, family || ' (' || run || ')' as name
from store.trusted_domains
where list_contains($runs::varchar[], run) and superfamily is not null
