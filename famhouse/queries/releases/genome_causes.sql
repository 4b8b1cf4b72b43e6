-- One row per genome or reference whose sequences differ, with how.
with changed as (
    select genome, bool_and(old_protein is null) as is_new, bool_and(new_protein is null) as is_gone
    from pairs
    group by genome
    having bool_or(old.digest is distinct from new.digest)
)

select genome, genome || case when is_new then ' is new' when is_gone then ' was removed' else ' has other sequences' end as cause
from changed
