-- Each node's LLR, and each member's node.
select null::varchar as genome, null::varchar as protein, 'LLR of ' || node as item, round(llr, 1)::varchar as value
from node_llrs
where run = $run
union all
select null, null, 'node of ' || member, coalesce(assigned_node, 'rejected')
from member_llrs
where run = $run
