-- One row per genome and trait that was measured. `.` and `unknown` say that it was not, and so does `-` in a trait
-- that has no `+`.
with latest as (
    select described.genome, trait, arg_max(value, load) as value
    from store.traits
    join store.described_genomes as described using (source)
    group by described.genome, trait
)

select genome, trait, value
from latest
where lower(value) not in (
    '.', '--', 'unknown', 'missing', 'n.d.', 'not determined', 'not measured', 'not tested', '#n/a'
) and (value <> '-' or trait in (select trait from latest where starts_with(value, '+')))
