-- The groups in batches of about `$residues`, the largest first so that none is left to run alone at the end.
with groups as (
    select
        parent,
        list(member order by sequence, member) as members,
        list(sequence order by sequence, member) as sequences,
        list(genomes order by sequence, member) as genomes,
        sum(length(sequence)) as size
    from members
    group by parent
),

batched as (
    select *, (sum(size) over (order by size desc, parent) - size) // $residues as batch from groups
)

select list((parent, members, sequences, genomes) order by parent)
from batched
group by batch
order by batch
