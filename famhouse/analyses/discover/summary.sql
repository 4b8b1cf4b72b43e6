-- How many groups a run split, and into what.
select $run as run, count(distinct parent) as groups_split, count(*) as subfamilies,
    coalesce(sum(members), 0)::bigint as members
from subfamilies
where run = $run
