-- The run that made the clusters or the alignment, if one did.
select run
from store.runs
where run = $clusters
    or 'run:' || run in (select source from store.alignment_rows where alignment = $alignment)
