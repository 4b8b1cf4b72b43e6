-- Proteins in upper case, with gaps and a terminal stop dropped and an inner stop as X.
with trimmed as (
    select * replace (rtrim(replace(upper(sequence), '-', ''), '*.') as sequence) from raw_proteins
),

unstopped as (
    select * replace (replace(replace(sequence, '*', 'X'), '.', 'X') as sequence),
        contains(sequence, '*') or contains(sequence, '.') as has_inner_stop
    from trimmed
)

select
    *,
    strlen(sequence) as length,
    (('0x' || left(md5(sequence), 16))::ubigint >> 1)::bigint as digest,
    regexp_extract(sequence, '[^A-Z]') as stray,
    not regexp_matches(sequence, '[^ACGTUNRYKMSWX]')
        and 10 * strlen(regexp_replace(sequence, '[ACGTUN]+', '', 'g')) <= strlen(sequence) as looks_like_dna
from unstopped
