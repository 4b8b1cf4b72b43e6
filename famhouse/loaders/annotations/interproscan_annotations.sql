-- The InterPro entries and GO terms of `matches`, and a row with no term for every match.
with terms as (
    select line, name, 'interpro' as kind, unnest(entries) as term, null as evidence, fault from matches
    union all
    select line, name, 'go', unnest(go_terms), 'IEA', fault from matches
    union all
    select line, name, null, null, null, fault from matches
)

select *, null::varchar as genome, false as is_negated from terms
