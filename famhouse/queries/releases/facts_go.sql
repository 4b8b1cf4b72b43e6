-- Each predicted term, with its score to one decimal: any new training protein moves the later ones.
select genome, protein, term as item, round(score::double, 1) as value
from go_predictions
where run = $run
