-- One row per member, with its residues, the genomes that have it, and their phylum.
with members as (
    select parent, member, digest, start, stop, list(distinct genome order by genome) as genomes, min(phylum) as phylum
    from pieces
    left join genomes using (genome)
    group by all
)

select parent, member, sequence[start:stop] as sequence, genomes, phylum
from members
join store.sequences using (digest)
