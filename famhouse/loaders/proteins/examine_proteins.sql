-- Each sequence's digest and faults. It is `mended` to upper case, with gaps and a terminal stop dropped and an
-- inner stop as X. Nearly all are clean as they come, and those are neither searched again nor copied.
with sorted as (
    select serial, sequence, regexp_full_match(sequence, '[A-Z]*') as is_clean from raw_proteins
),

trimmed as (
    select * replace (if(is_clean, sequence, rtrim(replace(upper(sequence), '-', ''), '*.')) as sequence) from sorted
),

unstopped as (
    select * replace (if(is_clean, sequence, replace(replace(sequence, '*', 'X'), '.', 'X')) as sequence),
        if(is_clean, false, contains(sequence, '*') or contains(sequence, '.')) as has_inner_stop
    from trimmed
)

select
    serial,
    if(is_clean, null, sequence) as mended,
    has_inner_stop,
    strlen(sequence) as length,
    (('0x' || left(md5(sequence), 16))::ubigint >> 1)::bigint as digest,
    if(is_clean, '', regexp_extract(sequence, '[^A-Z]')) as stray,
    if(
        regexp_matches(sequence, '[^ACGTUNRYKMSWX]'),
        false,
        10 * strlen(regexp_replace(sequence, '[ACGTUN]+', '', 'g')) <= strlen(sequence)
    ) as looks_like_dna
from unstopped
