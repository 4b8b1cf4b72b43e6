-- Each protein's cluster.
select genome, protein, null::varchar as item, string_agg(cluster, ' ' order by cluster) as value
from clusters
where run = $run
group by genome, protein
