-- Each protein's domains in order.
select genome, protein, null::varchar as item,
    string_agg(format('{} {}-{}', coalesce(family, superfamily), start, stop), ', ' order by start, stop) as value
from family_assignments
where run = $run
group by genome, protein
