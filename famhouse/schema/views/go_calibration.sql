-- One row per GO evaluation, method, aspect and bin of scores.
select run, method, aspect, bin, predictions, score, observed
from store.go_calibration
