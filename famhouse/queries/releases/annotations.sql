-- Annotations as facts: one per protein, term and evidence code, whichever source gives it.
select distinct genome, protein, concat_ws(' ', kind, term, evidence) as item, term as value
from annotations
