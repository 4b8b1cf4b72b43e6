-- Each protein's domains in order.
select genome, protein, null::varchar as item,
    string_agg(format('{} {}-{}', label, start, stop), ', ' order by start, stop) as value
from store.trusted_domains
where run = $run
group by genome, protein
