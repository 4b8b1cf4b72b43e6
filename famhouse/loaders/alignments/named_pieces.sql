-- Each row with the proteins that it is named after: by identifier, by accession, or by UniProt's entry name.
with asked as (
    select *, unnest([member, name, nullif(split_part(name, '|', 2), '')]) as alias from pieces
),

known as (
    select genome, protein, digest,
        unnest([protein, accession, split_part(accession, '.', 1), nullif(split_part(protein, '|', 3), '')]) as alias
    from hosts
),

pairs as (
    select distinct source, alignment, member, piece, named_start, named_stop, genome, protein, digest
    from asked
    join known using (alias)
)

select pairs.*, sequence as whole
from pairs
join host_sequences using (digest)
