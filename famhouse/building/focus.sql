-- The genome whose proteins to profile: the one with the most yes/no traits, and then the most gene symbols. There is
-- none among strains, where most sequences have a near-identical representative and the orthogroups tell all.
-- Nor is one needed beside a run of every genome.
with two_sided as (
    select trait from traits group by trait
    having bool_or(lower(value) in $yes) and bool_or(lower(value) in $no)
        and bool_and(lower(value) in $yes or lower(value) in $no)
),

having_them as (
    select genome, count(*) as traits from traits semi join two_sided using (trait)
    where lower(value) in $yes group by genome
),

named as (
    select genome, count(distinct gene) as symbols, count(*) as proteins
    from store.proteins where not is_reference group by genome
)

select genome
from having_them
join named using (genome)
where 3 * (select count(distinct representative) from store.representatives) > 2 * (select sum(proteins) from named)
    and not exists (from runs where is_current and analysis = 'profiles' and target = '')
order by traits desc, symbols desc, genome
limit 1
