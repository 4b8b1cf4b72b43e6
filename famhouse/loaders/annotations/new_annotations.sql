-- What `load annotations` gathers from its files. A row with no term only mentions its protein.
create temp table new_annotations (
    source varchar, file varchar, line bigint, name varchar, scope varchar, kind varchar, term varchar,
    evidence varchar, is_negated boolean, other_names varchar[], symbol varchar, taxid integer
);

create temp table new_matches as from store.domain_matches limit 0
