-- HMMER's hits for the chosen pairs. Only a few models go to HMMER, so the screen says how many of a superfamily's
-- hit there before any of another does: `agreeing`.
with hits as (
    select *, start + length(replace(path, 'D', '')) - 1 as stop
    from batch_model_hits
    semi join chosen_pairs using (digest, model)
    where start > 0
),

overlapping as (
    select hits.digest, hits.model, hits.start, other.name, stretch.bits, other.superfamily = own.superfamily as agrees
    from hits
    join library as own using (model)
    join batch_screen_hits as stretch
        on stretch.digest = hits.digest
        and least(stretch.stop, hits.stop) - greatest(stretch.start, hits.start) > 0.35 * (stretch.stop - stretch.start)
    join library as other on other.model = stretch.model
    where own.superfamily is not null
    window same_hit as (partition by hits.digest, hits.model, hits.start)
    qualify stretch.bits > coalesce(max(stretch.bits) filter (not agrees) over same_hit, 0)
),

counted as (
    select digest, model, start, count(distinct name) as agreeing
    from overlapping
    group by digest, model, start
)

select * exclude (stop) replace (coalesce(agreeing, 1) as agreeing)
from hits
left join counted using (digest, model, start)
