-- One row per sequence that a run covers, with the batch that scans it: null if its domains are known already.
with known as (
    select digest, true as is_known
    from store.family_sequences
    where run = $run and basis = $basis
)

select
    digest,
    case when is_known is null then sum(length) over (partition by is_known order by digest) // $residues end as batch
from wanted
left join known using (digest)
where length <= $max_length
