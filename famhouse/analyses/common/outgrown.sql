-- The genomes of `scope` with sequences that came after a loaded hit set was made, and how many each has.
with links as not materialized (
    from store.links where source = 'hits:' || $hit_set
),

late as (
    select genome, digest from store.late_sequences where source = 'hits:' || $hit_set
    union
    select scope.genome, scope.digest
    from scope
    join links on name = scope.protein and coalesce(links.genome, scope.genome) = scope.genome
    where starts_with(problem, 'sequence changed')
)

select genome, count(*)
from late
semi join scope using (genome, digest)
anti join (from links where problem is null) using (digest)
group by genome
order by genome
