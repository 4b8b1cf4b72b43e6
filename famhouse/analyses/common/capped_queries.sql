-- The queries of a loaded hit set whose hits were cut short, as --max-target-seqs does, each with that cap.
-- A cap shows as the greatest number of subjects that any query has, if many queries share it, or a few share a
-- round one. Where a large family only looks so, its absences become unknown, which is the safe mistake.
with hits as not materialized (
    select query, query_scope, subject from store.imported_hits where source = 'hits:' || $hit_set
),

sizes as (
    select query, count(*) as alignments from hits group by query
),

-- Counting distinct subjects is slow, and only these queries can have the most.
busiest as (
    select query
    from sizes
    where alignments >= (select count(distinct subject) from hits where query = (select arg_max(query, alignments) from sizes))
),

fullest as (
    select query as name, query_scope as scope, count(distinct subject) as cap
    from hits
    semi join busiest using (query)
    group by query, query_scope
    qualify cap = max(cap) over ()
)

select distinct digest, cap
from (from fullest qualify count(*) over () >= if(cap % 5 = 0, 2, 10))
join store.hit_links using (name, scope)
