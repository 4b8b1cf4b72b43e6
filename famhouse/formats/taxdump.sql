-- A file of NCBI's taxonomy, from `lines`. Of names only the scientific one is kept.
with split as (
    select line, string_split(text, chr(9) || '|') as cells from lines where not regexp_matches(text, '^\s*$')
),

fields as (
    select line, try_cast(cells[1] as integer) as taxid, cells[2][2:] as second, cells[3][2:] as rank,
        cells[4][2:] as name_class,
        len(cells) > 2 and cells[-1].rtrim(chr(10) || ' ' || chr(9)) = '' as is_whole
    from split
)

select line, taxid, try_cast(second as integer) as other_taxid, second as name, rank,
    taxid is null or not is_whole or $kind <> 'names' and other_taxid is null as is_faulty
from fields
where $kind <> 'names' or name_class = 'scientific name' or is_faulty
