-- One row per member, with its residues.
with members as (
    select distinct parent, member, digest, start, stop
    from pieces
)

select parent, member, sequence[start:stop] as sequence
from members
join store.sequences using (digest)
