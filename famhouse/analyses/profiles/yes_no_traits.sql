-- One row per genome and trait, for the traits whose every value is a way of saying yes or no.
with answers as (
    select trait, genome, case when lower(value) in $yes then true when lower(value) in $no then false end as has_trait
    from traits
    where genome in (select distinct genome from {})
)

select trait, genome, has_trait
from answers
qualify count(has_trait) over (partition by trait) = count(*) over (partition by trait)
