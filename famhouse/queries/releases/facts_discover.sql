-- Each protein's subfamilies.
select genome, protein, null::varchar as item, string_agg(subgroup, ' ' order by start, subgroup) as value
from subgroup_proteins
where run = $run
group by genome, protein
