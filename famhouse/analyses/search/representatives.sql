-- Each sequence's representative. A group holds paralogues if a fifth of its genomes, and at least two, have several
-- of its sequences. One could not stand for those, so each stands for itself.
with copies as (
    select representative, count(distinct digest) > 1 as has_several
    from chosen
    join grouped using (digest)
    group by representative, genome
),

paralogous as (
    select representative
    from copies
    group by representative
    having count(*) filter (has_several) >= greatest(2, count(*) / 5)
)

select digest, if(representative in (from paralogous), digest, representative) as representative
from grouped
