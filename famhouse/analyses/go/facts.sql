-- All that is learned from besides hits. It is one query because its parts share the work of finding the annotations.
select 'known' as part, (genome, protein, digest, list_sort(list(term)))::varchar as fact
from go_known
group by genome, protein, digest
union all
select 'feature', (digest, kind, list_sort(list(term)))::varchar from go_described group by digest, kind
union all
select 'term', go_terms::varchar from go_terms
union all
select distinct 'mapping', (term, go_term)::varchar from term_mappings semi join go_described using (term)
union all
select 'taxon', go_taxa::varchar from go_taxa
union all
select 'organism', go_organisms::varchar from go_organisms
