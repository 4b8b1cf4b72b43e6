-- One row per identifier that the ontologies know and term in use that it stands for.
with in_use as (
    select distinct term from store.terms where not is_obsolete
)

select term as given_term, term from in_use
union all
select distinct old_term, term from store.term_replacements where old_term not in (select term from in_use)
