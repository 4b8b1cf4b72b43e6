-- The terms that a sequence is known NOT to have, and those below them.
select distinct digest, below.term
from negated_annotations as negated
join store.proteins using (genome, protein)
join (select term, unnest(ancestors) as ancestor from go_terms) as below on below.ancestor = negated.term
semi join go_taxa using (genome)
