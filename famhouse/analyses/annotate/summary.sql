-- For each genome, how many proteins got each kind of annotation.
with counted as (
    select genome,
        count(*) filter (kind = 'product' and not is_general) as named,
        count(*) filter (kind = 'product' and is_general) as general_name,
        count(*) filter (kind = 'gene') as gene,
        count(distinct protein) filter (kind = 'ec') as ec,
        count(distinct protein) filter (kind = 'ko') as ko
    from inferred_annotations
    where run = $run
    group by genome
)

select genome, proteins, coalesce(columns('^(named|general_name|gene|ec|ko)$'), 0)
from (select genome, proteins from genomes semi join (from store.run_genomes where run = $run) using (genome))
left join counted using (genome)
order by genome
