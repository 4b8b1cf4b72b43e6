-- The terms that a sequence is known NOT to have, and those below them.
select distinct digest, below.term
from (from store.protein_annotations where is_negated) as negated
join (select term, unnest(ancestors) as ancestor from vocabulary) as below on below.ancestor = negated.term
semi join targets using (genome)
