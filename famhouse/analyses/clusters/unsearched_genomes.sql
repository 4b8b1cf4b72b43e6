-- The genomes for most of whose proteins no near-identical sequence is a query in an imported hit set.
with groups as {},

searched as (
    select distinct representative
    from store.hit_links as links
    semi join (select distinct query as name, query_scope as scope from store.imported_hits) using (name, scope)
    join groups using (digest)
    where source = 'hits:' || $hit_set
)

select genome
from store.proteins
join groups using (digest)
where not is_reference and (len($genomes::varchar[]) = 0 or genome in (select unnest($genomes::varchar[])))
group by genome
having avg((representative in (from searched))::int) < 0.5
order by genome
