-- One row per GO evaluation, method, aspect and threshold at which anything is predicted.
select run, method, aspect, threshold, "precision", recall
from store.go_curves
