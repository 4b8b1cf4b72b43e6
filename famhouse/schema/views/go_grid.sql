-- One row per GO evaluation, and inflation and cutoff of `consensus`.
select run, inflation, cutoff, proteins, predicted, matched, under_threshold, coverage, accuracy, "precision", histogram
from store.go_grid
