-- One row per match column of an alignment: a member's residue there, and its number in the whole protein.
with chosen as (
    select
        coalesce(inserted, aligned) as letters,
        coalesce(
            (select min(start) from member_proteins where alignment = $alignment and member = $member),
            try_cast(regexp_extract(member, '/(\d+)-\d+(#\d+)?$', 1) as bigint),
            1
        ) as start
    from store.alignment_rows
    where alignment = $alignment and member = $member
),

letters as (
    select unnest(string_split(letters, '')) as letter, unnest(range(length(letters))) as place, start from chosen
)

-- Lower case is an insertion: a residue, but no column.
select
    letter as residue,
    count(*) filter (letter = upper(letter)) over so_far as position,
    case when letter <> '-' then start - 1 + count(*) filter (letter <> '-') over so_far end as number
from letters
window so_far as (order by place)
qualify letter = upper(letter)
