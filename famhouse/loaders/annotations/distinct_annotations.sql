-- Rows that differ only in what is not kept, such as their references, are one annotation.
select distinct source, name, scope, kind, term, if(kind = 'go', upper(evidence), evidence) as evidence, is_negated
from new_annotations
where term is not null and is_sample is null
order by all
