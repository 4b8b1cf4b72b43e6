-- For each genome: its lineage, how many proteins were learned from, and how many got a term that is likelier than not.
with likely as (
    select genome, count(distinct protein) as predicted, count(*) as terms
    from go_predictions
    where run = $run and score >= 0.5
    group by genome
),

learned as (
    select genome, count(distinct protein) as annotated from store.go_training where run = $run group by genome
)

select genome, lineage, coalesce(annotated, 0) as annotated,
    coalesce(predicted, 0) as predicted, coalesce(terms, 0) as terms
from go_genomes
left join learned using (genome)
left join likely using (genome)
where run = $run
order by genome
