-- What `load annotations` gathers from its files. A row with no term only mentions its protein, and one
-- that `is_sample` only shows where a name or a term first stands.
create temp table new_annotations (
    source varchar, file varchar, line bigint, name varchar, scope varchar, kind varchar, term varchar,
    evidence varchar, is_negated boolean, other_names varchar[], symbol varchar, taxid integer,
    is_sample boolean, is_qualified boolean
);

create temp table new_matches as from store.domain_matches limit 0
