-- GAF 1.0 to 2.2, from `lines`. Qualifiers count if they deny or weaken a term, so `enables` is the same as none.
with split as (
    select line, string_split(rtrim(text, chr(10)), chr(9)) as cells
    from lines
    where line >= $first_line and not regexp_matches(text, '^[\s"]*(?:[!#]|$)')
),

fields as (
    select line, len(cells) as width, trim(cells[2]) as object, trim(cells[3]) as symbol, cells[4] as qualifier,
        trim(cells[5]) as term, trim(cells[7]) as evidence, cells[13] as taxon, trim(cells[15]) as assigned_by,
        nullif(trim(cells[17][strpos(cells[17], ':') + 1:]), '') as form
    from split
),

-- A gene with several products is a mention for each, so that one product's terms do not pass to another.
genes as (
    select object, count(distinct form) > 1 as has_forms from fields group by object
)

select
    line,
    if(has_forms and form is not null, object || ' as ' || form, object) as name,
    null::varchar as genome,
    -- Our own exported predictions must never come back as something to learn from.
    if(assigned_by = 'famhouse', 'predicted_go', 'go') as kind,
    term,
    evidence,
    regexp_matches(qualifier, '(?i)\bnot\b') as is_negated,
    regexp_matches(qualifier, '(?i)contributes.to|colocali[sz]es.with|acts.upstream.of(.positive|.negative|\s*$)') as is_qualified,
    -- An isoform that is not loaded stands for its entry.
    if(form is null, [], [object, form, regexp_replace(form, '(-\d+|[-:]PRO_\d+)$', '')]) as other_names,
    nullif(symbol, '') as symbol,
    try_cast(regexp_extract(taxon, '\d+') as integer) as taxid,
    case
        when width < 15 then format('a row of GAF has 15 or 17 columns, and this has {}: is the file cut short?', width)
        when evidence = '' then 'this row has no evidence code in column 7'
    end as fault
from fields
left join genes using (object)
