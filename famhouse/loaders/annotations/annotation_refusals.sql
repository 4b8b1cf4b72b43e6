-- The first reason, if any, why `file_rows` cannot be loaded.
with judged as (
    select line,
        case
            when fault is not null then fault
            when name = '' then 'this row names no protein'
            when kind = 'go' and not regexp_full_match(term, 'GO:\d{7}')
                then format('`{}` is not a GO term such as GO:0003674', term)
        end as cause
    from file_rows
)

select line, cause from judged where cause is not null
union all
select 1, 'the file holds no annotations' where not exists (from file_rows)
order by line
limit 1
