-- Each member's subgroup.
select null::varchar as genome, null::varchar as protein, member as item, subgroup as value
from subgroups
where run = $run
