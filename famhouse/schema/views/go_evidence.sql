-- The rows of `go_predictions`, each with its best evidence of every kind. Every term has some.
-- hit_genome: The genome or reference of `hit`.
-- hit: The most similar annotated protein that has the term.
-- analogue: The annotated protein with the term that is most alike in its entries, length and composition.
-- partner: The best profile partner that has the term.
with names as (
    select run, digest, aspect, min({'genome': genome, 'protein': protein}) as known
    from store.go_training
    group by run, digest, aspect
)

select
    scores.run, genome, protein, term, scores.aspect, score,
    hits.known.genome as hit_genome, hits.known.protein as hit, identity,
    entry, keyword, mapped_from, analogues.known.protein as analogue, cluster, family,
    partners.known.protein as partner, frequency
from store.go_protein_scores as scores
left join names as hits on hits.run = scores.run and hits.digest = scores.hit and hits.aspect = scores.aspect
left join names as analogues
    on analogues.run = scores.run and analogues.digest = scores.analogue and analogues.aspect = scores.aspect
left join names as partners
    on partners.run = scores.run and partners.digest = scores.partner and partners.aspect = scores.aspect
