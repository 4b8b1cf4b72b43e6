-- One row per feature of a UniProt entry, such as a domain or a site, and protein that the entry describes.
-- feature: Its kind, as the flat file's key: `DOMAIN`, `ACT_SITE`, `TRANSMEM` and so on.
-- isoform: The isoform that the positions count in; null for the entry's own sequence.
-- start: The first residue, from 1; null if it is not known.
-- stop: The last residue; null if it is not known.
with listed as (
    select links.genome, protein, accession, unnest(string_split(features, chr(10))) as text, entries.source
    from store.uniprot_entries as entries
    join store.links as links on links.source = entries.source and links.name = accession
    where features <> ''
),

parsed as (
    select *, regexp_extract(
        text, '^(\S+) +(?:([\w-]+):)?([<>?\d]+)(?:(?:\.\.| +)([<>?\d]+))?', ['feature', 'isoform', 'start', 'stop']
    ) as part
    from listed
)

select genome, protein, accession, part.feature as feature, nullif(part.isoform, '') as isoform,
    try_cast(ltrim(part.start, '<>?') as integer) as start,
    try_cast(ltrim(coalesce(nullif(part.stop, ''), part.start), '<>?') as integer) as stop,
    source
from parsed
