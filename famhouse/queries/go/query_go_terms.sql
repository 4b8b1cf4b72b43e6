-- The most specific predicted GO terms of each protein, with the evidence for each.
--
-- One row per protein and term that reaches the score while none of its children does.
-- $genome genome = null: Only this genome's proteins.
-- $protein protein = null: Only this protein: its identifier, accession or gene.
-- $min_score float = 0.3: The least score.
-- $run run(go): The GO run. Default: the current one.
with likely as (
    select *
    from go_evidence
    where run = $run and score >= $min_score::float
        and genome = coalesce($genome, genome) and protein = coalesce($protein, protein)
),

parents as (
    select genome, protein, ancestor as term
    from likely
    join term_ancestors using (term)
    where is_parent
)

select genome, protein, aspect, term, name, score,
    concat_ws(
        '; ',
        'hit ' || hit || ' in ' || hit_genome || format(' ({:.0f}% identical)', identity),
        'entry ' || entry,
        'mapped from ' || mapped_from,
        'analogue ' || analogue,
        'keyword ' || keyword,
        'family ' || family,
        'cluster ' || cluster,
        'partner ' || partner
    ) as evidence
from likely
anti join parents using (genome, protein, term)
left join terms using (term, aspect)
order by genome, protein, list_position(['MF', 'BP', 'CC'], aspect), score desc, term
