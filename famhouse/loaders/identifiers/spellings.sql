-- The shorter names that search programs and databases give an identifier with bars or a prefix.
create or replace temp macro spellings(id) as list_filter(
    [
        regexp_extract(id, '(?:^|\|)(?:sp|tr|ref|gb|emb|dbj|tpg|tpe|tpd|lcl|pat)\|([^|]+)', 1),
        regexp_extract(id, '(?:^|\|)(?:sp|tr)\|[^|]+\|([^|]+)$', 1),
        regexp_extract(id, '(?:^|\|)(?:pir|prf)\|\|([^|]+)$', 1),
        regexp_extract(id, '^(gi\|\d+)', 1),
        regexp_extract(id, '^(?:gnl\|[^|]+|lcl)\|(.+)$', 1),
        regexp_extract(id, '^UniProt(?:KB)?:(.+)$', 1),
        if(id like 'gnl|%', replace(id[5:], '|', ':'), ''),
        replace(regexp_extract(id, '(?:^|\|)pdb\|([^|]+\|[^|]+)$', 1), '|', '_')
    ],
    lambda name: name <> ''
)
