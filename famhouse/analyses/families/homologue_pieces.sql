-- The rows of `queries`, each with pieces of the proteins that it hit, the best first. Past $limit, they are taken
-- evenly from near to far.
with ranked as (
    select *,
        row_number() over (partition by member order by bits desc, digest, start) - 1 as rank,
        count(*) over (partition by member) as hits
    from reference_hits
),

gathered as (
    select
        member, list(digest order by rank) as digests,
        list(sequence[greatest(start - $reach, 1):stop + $reach] order by rank) as pieces
    from ranked
    join store.sequences using (digest)
    where rank * $limit % hits < $limit
    group by member
)

select *
from queries
left join gathered using (member)
order by member
