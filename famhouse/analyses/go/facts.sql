-- All that is learned from besides hits. It is one query because its parts share the work of finding the annotations.
select 'known' as part, (genome, protein, digest, list_sort(list(term)))::varchar as fact
from known
group by genome, protein, digest
union all
select 'feature', (digest, kind, list_sort(list(term)))::varchar from features group by digest, kind
union all
select 'term', vocabulary::varchar from vocabulary
union all
select distinct 'mapping', (term, go_term)::varchar from term_mappings semi join features using (term)
union all
select 'group', (term, taxon)::varchar from store.term_rules where rule = 'member'
union all
select 'taxon', targets::varchar from targets
union all
select 'organism', organisms::varchar from organisms
