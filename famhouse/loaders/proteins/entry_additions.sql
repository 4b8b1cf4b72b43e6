-- The entries that are no proteome's protein, as proteins. Of two sources with the same entry, the first gives it.
with uncovered as (
    select entries.source, accession as protein, home as genome, homes.is_reference, accession, gene, description,
        taxid, length, digest
    from store.uniprot_entries as entries
    join entry_homes as homes using (source, genome)
    where digest is not null
        and (entries.source, accession) not in (select (source, accession) from entry_matches where is_covered)
),

repeated as (
    select genome, protein, min(source) as giver from uncovered group by genome, protein having count(*) > 1
)

select uncovered.*
from uncovered
left join repeated using (genome, protein)
where giver is null or giver = source
