-- For each method and band of confidence, the share of errors that it promised and the share that it made.
-- Bands are half a power of ten wide. One with no error is shown as if it had half of one.
select
    method, count(*) as calls, count(*) filter (not is_right) as errors,
    greatest(avg(1 - confidence), 1e-5) as promised, greatest(errors, 0.5) / calls as made
from family_tests
where run = $run and level = $level and confidence is not null
group by method, floor(2 * log10(greatest(1 - confidence, 1e-4)))
order by method, promised
