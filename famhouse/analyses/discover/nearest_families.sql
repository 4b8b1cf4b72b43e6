-- For each new sequence, the split family that its nearest protein is in: a sample of its rows, and its signatures.
with nearest as (
    select query as digest, arg_max(alignment, (bitscore, alignment)) as alignment
    from found
    join store.proteins on digest = subject
    join member_proteins using (genome, protein)
    semi join (from subfamilies where run = $run) using (alignment)
    where subject_start < stop and subject_stop > start
    group by query
),

sampled as (
    select alignment, list(aligned order by md5(member))[:200] as rows
    from store.alignment_rows
    semi join nearest using (alignment)
    group by alignment
),

signatures as (
    select hierarchy as alignment, list((node, position, residues, llr)) as patterns
    from pattern_llrs
    where run = $run and llr > 0 and node in (select subfamily from subfamilies where run = $run)
    group by hierarchy
)

select digest, sequence, rows, patterns
from sequences
join nearest using (digest)
join sampled using (alignment)
join signatures using (alignment)
