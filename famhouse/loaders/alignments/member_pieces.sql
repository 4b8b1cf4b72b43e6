-- The rows of some sources' alignments, with the protein and the range that each one's name suggests.
with named as (
    select source, alignment, member, sequence as piece,
        regexp_extract(member, '^(.*?)(?:/(\d{1,9})-(\d{1,9}))?(?:#\d+)?$', ['name', 'start', 'stop']) as parts
    from store.alignment_rows
    where source in (select unnest($sources))
)

select source, alignment, member, piece, parts.name as name,
    try_cast(parts.start as integer) as named_start, try_cast(parts.stop as integer) as named_stop
from named
