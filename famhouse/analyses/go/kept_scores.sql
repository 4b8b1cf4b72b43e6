-- The learned scores of the run's last result that still hold, under their new settings.
select earlier.* replace (bases.setting as setting)
from store.go_scores as earlier
join bases on bases.old_setting = earlier.setting and bases.digest = earlier.digest
anti join known on known.digest = earlier.digest and known.aspect = earlier.aspect
where run = $run
