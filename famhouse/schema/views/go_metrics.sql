-- One row per GO evaluation, method and aspect.
select run, method, aspect, proteins, coverage, fmax, threshold, smin, aupr, calibration_error
from store.go_metrics
