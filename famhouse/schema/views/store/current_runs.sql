-- One row per run that summaries read.
select run, analysis, target, snapshot
from runs
where is_current
