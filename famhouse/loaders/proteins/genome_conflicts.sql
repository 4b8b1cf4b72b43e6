-- Names that are both a genome and a reference, or that have two proteomes.
select genome, count(distinct is_reference) as kinds, list(source) filter (starts_with(source, 'proteome:')) as sources
from (select distinct genome, is_reference, source from store.proteins)
group by genome
having kinds > 1 or len(sources) > 1
order by genome
