-- One row per setting and sequence, with the setting under which the run's last result has its scores, if it does.
with present as (
    select setting, digest, (hash(model, own) >> 1)::bigint as basis from members left join described using (digest)
)

select present.*, earlier.setting as old_setting
from present
left join (from store.go_bases where run = $run) as earlier using (digest, basis)
