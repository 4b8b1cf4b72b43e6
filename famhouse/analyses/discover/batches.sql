-- The groups in batches, the largest first so that none is left to run alone at the end. A batch has about
-- `$residues`, or fewer if there would be under `$batches` of them.
with groups as (
    select
        parent,
        list(member order by sequence, member) as members,
        list(sequence order by sequence, member) as sequences,
        list(genomes order by sequence, member) as genomes,
        list(phylum order by sequence, member) as phyla,
        sum(length(sequence)) as size
    from members
    group by parent
),

batched as (
    select
        *,
        (sum(size) over (order by size desc, parent) - size)
        // least($residues, sum(size) over () // $batches + 1) as batch
    from groups
)

select
    sum(size)::bigint as size,
    md5(string_agg(fingerprint order by parent)) as key,
    list((parent, members, sequences, genomes, phyla) order by parent) as groups
from batched
join fingerprints using (parent)
group by batch
order by batch
