-- The pairs of sequence and model that go on to HMMER: for each stretch of a sequence, its best few models.
with screened as (
    select
        digest, model, name, superfamily, family, clan, start, stop, bits,
        case when superfamily is null then greatest(sequence_cutoff, domain_cutoff) end as cutoff,
        sum(bits::decimal(9, 2)) over (partition by digest, name) as pair_bits
    from batch_screen_hits
    join library using (model)
),

stretches as (
    from screened where cutoff is null
),

ranked as (
    select
        this.digest, this.model, this.bits,
        count(better.name) as betters,
        count(*) filter (better.superfamily = this.superfamily) as better_siblings,
        greatest(this.bits, max(better.bits)) as best_bits,
        bool_and(better.superfamily = this.superfamily and better.family <> this.family)
        and min(better.family) = max(better.family) as is_rival
    from stretches as this
    left join stretches as better
        on better.digest = this.digest
        and (better.bits > this.bits or (better.bits = this.bits and better.name < this.name))
        and least(better.stop, this.stop) - greatest(better.start, this.start) >= 0.65 * (this.stop - this.start)
    group by this.digest, this.model, this.name, this.superfamily, this.start, this.stop, this.bits
)

select digest, model
from ranked
-- Where even the best is weak, the screen's order says little.
where betters < case when best_bits < 30 then 3 when $with_rivals then 2 else 1 end
    -- A small domain may lie inside another superfamily's stretch.
    or (better_siblings = 0 and bits >= 35)
    or ($with_rivals and is_rival)
union
-- A discontinuous domain is several stretches, and its best model need be the best for none of them.
select digest, first(model order by pair_bits desc, name)
from stretches
group by digest, superfamily
having max(bits) >= 35
union
-- The best model may fall short of its own threshold where the next reaches its, so each that might is tried,
-- unless it would give way to a far better one that is sure to. The numbers were chosen on Pfam against E. coli.
select digest, model
from (from screened where pair_bits >= least(cutoff - 9, 0.4 * cutoff + 10)) as this
anti join (from screened where bits >= cutoff + 10) as better
    on better.digest = this.digest and better.name <> this.name and better.clan is not distinct from this.clan
    and this.bits < 0.7 * better.bits
    and least(better.stop, this.stop) - greatest(better.start, this.start) >= 0.5 * (this.stop - this.start)
