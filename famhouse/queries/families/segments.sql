-- One row per segment of each domain of a run. `first` and `last` bound the segment.
with split as (
    select *, string_split(unnest(string_split(segments, ',')), '-') as bounds
    from store.trusted_domains
    where run = $run
)

select * exclude (bounds), bounds[1]::integer as first, bounds[2]::integer as last
from split
