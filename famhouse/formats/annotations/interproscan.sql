-- InterProScan's TSV, from `lines`: one row per match.
with split as (
    select line, string_split(rtrim(text, chr(10)), chr(9)) as cells
    from lines
    where line >= $first_line and not regexp_matches(text, '^\s*(?:#|$)')
),

fields as (
    select
        line,
        len(cells) as width,
        trim(cells[1]) as name,
        (try_cast('0x' || left(cells[2], 16) as ubigint) >> 1)::bigint as digest,
        trim(cells[4]) as library,
        trim(cells[5]) as signature,
        try_cast(cells[7] as integer) as start,
        try_cast(cells[8] as integer) as stop,
        -- These libraries report a score in the E-value's column.
        if(regexp_matches(cells[4], '(?i)hamap|prosite|profilescan'), null, try_cast(cells[9] as double)) as evalue,
        regexp_extract_all(coalesce(cells[12], ''), 'IPR\d+') as entries,
        regexp_extract_all(coalesce(cells[14], ''), 'GO:\d+') as go_terms
    from split
)

select *,
    case
        when width < 11 then format('InterProScan writes 11 columns or more, and this row has {}: is it cut short?', width)
        when signature = '' then 'column 5 names no signature'
        when (1 <= start and start <= stop) is not true then 'columns 7 and 8 are not the start and stop of a match'
    end as fault
from fields
