-- The pairs of sequence and model that go on to HMMER: for each stretch of a sequence, its best few models.
-- Where even the best is weak, the screen's order says little and each further hit lowers the superfamily's
-- E-value, so more go on.
with stretches as (
    select digest, model, name, superfamily, family, start, stop, bits
    from batch_screen_hits
    join library using (model)
),

ranked as (
    select
        this.digest, this.model,
        count(better.name) as betters,
        greatest(this.bits, max(better.bits)) < 25 as is_weak,
        -- The best of its family, beaten only by models of one other family of its superfamily.
        bool_and(better.superfamily = this.superfamily and better.family <> this.family)
        and min(better.family) = max(better.family) as is_rival
    from stretches as this
    left join stretches as better
        on better.digest = this.digest
        and (better.bits > this.bits or (better.bits = this.bits and better.name < this.name))
        and least(better.stop, this.stop) - greatest(better.start, this.start) >= 0.65 * (this.stop - this.start)
    group by this.digest, this.model, this.name, this.start, this.stop, this.bits
)

select distinct digest, model
from ranked
where betters < case when is_weak then 8 else 2 end or ($with_rivals and is_rival)
