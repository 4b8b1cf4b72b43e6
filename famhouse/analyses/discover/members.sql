-- One row per member, with its residues and the genomes that have it.
with members as (
    select parent, member, digest, start, stop, list(distinct genome order by genome) as genomes
    from pieces
    group by all
)

select parent, member, sequence[start:stop] as sequence, genomes
from members
join store.sequences using (digest)
