-- One row per genome, with its proteins that are known and predicted to have $term.
with below as (
    select term from store.term_ancestors where ancestor = $term
    union
    select $term
),

kinds as (
    select kind from store.annotations semi join below using (term)
    union
    select 'go' where starts_with($term, 'GO:')
),

known as (
    select genome, count(distinct protein) filter (below.term is not null) as known
    from store.protein_annotations
    semi join kinds using (kind)
    left join below using (term)
    where not is_negated
    group by genome
),

predicted as (
    select genome, count(protein) as predicted
    from go_genomes
    left join (select * from go_predictions where term = $term and score >= $min_score::float) using (run, genome)
    where run in (select run from runs where is_current) and starts_with($term, 'GO:')
    group by genome
)

select genome, species, proteins, known, predicted
from genomes
left join known using (genome)
left join predicted using (genome)
order by coalesce(known, 0) + coalesce(predicted, 0) desc, genome
