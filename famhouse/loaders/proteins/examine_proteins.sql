-- Each sequence's digest and faults. It is `mended` to upper case, with gaps and a terminal stop dropped and an
-- inner stop as X. Nearly all are clean as they come, and those are neither searched again nor copied.
with sorted as (
    select serial, sequence, regexp_full_match(sequence, '[A-Z]*') as is_clean,
        -- As in CLV40_101664, PH1630, Rv2735c, At1g01010, Tb927.6.2460, YAL001C and SPAC1002.03c, but not ZNF804 or TP53.
        gene in (locus_tag, protein) and regexp_matches(gene, '\d{3}') or regexp_full_match(
            gene,
            '\w+_[A-Za-z]*\d{3}[\w.]*|[A-Za-z]{1,8}\d{4,}[A-Za-z]?(\.\d+)?|(?i:[a-z]{2,4}\d+g\d{5,})|\w+(\.\d+){2}'
            || '|Y[A-P][LR]\d{3}[WC](-[A-Z])?|SP[A-Z]{2,3}\w+\.\d+c?'
        ) as is_tag
    from raw_proteins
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
    is_tag,
    strlen(sequence) as length,
    (('0x' || left(md5(sequence), 16))::ubigint >> 1)::bigint as digest,
    if(is_clean, '', regexp_extract(sequence, '[^A-Z]')) as stray,
    if(
        regexp_matches(sequence, '[^ACGTUNRYKMSWX]'),
        false,
        10 * strlen(regexp_replace(sequence, '[ACGTUN]+', '', 'g')) <= strlen(sequence)
    ) as looks_like_dna
from unstopped
