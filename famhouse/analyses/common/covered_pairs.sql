-- The pairs of genomes between which an imported set has a hit. A name that several genomes share shows
-- nothing about which of them was searched, unless a genome has no other and most of its proteins are named, as
-- happens among strains.
with links as (
    select name, scope, genome, count(distinct genome) over (partition by name, scope) = 1 as is_its_own
    from store.hit_links
    where source = 'hits:' || $hit_set
),

sizes as (
    select genome, count(*) as proteins from store.proteins group by genome
),

telling as (
    select name, scope, genome
    from links
    join sizes using (genome)
    window own as (partition by genome)
    qualify is_its_own or (not bool_or(is_its_own) over own and 2 * count(*) over own >= proteins)
)

select distinct queries.genome as query_genome, subjects.genome as subject_genome
from store.imported_hits as hits
join telling as queries on queries.name = hits.query and queries.scope = hits.query_scope
join telling as subjects on subjects.name = hits.subject and subjects.scope = hits.subject_scope
where hits.source = 'hits:' || $hit_set
