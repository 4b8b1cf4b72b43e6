-- For the hybrid method, each E-value at which a call is wrong, and the share of errors among calls that good.
select method, greatest(evalue, 1e-5) as promised, avg((not is_right)::integer) over (order by evalue) as made
from family_tests
where run = $run and level = $level and method = 'hybrid'
qualify not is_right
order by promised
