-- Annotations as facts: one per protein, term and evidence code, whichever source gives it.
select genome, protein, concat_ws(' ', kind, term, evidence) as item, term as value, min(source) as source
from annotations
group by all
