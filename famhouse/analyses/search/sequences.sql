-- One row per distinct sequence of a search. With no focus, all are in focus.
select digest, length, bool_or(len($focus::varchar[]) = 0 or genome in (select unnest($focus::varchar[]))) as is_focus,
    true as is_query, true as is_subject
from store.proteins
where genome in (select unnest($genomes::varchar[] || $focus::varchar[] || $references::varchar[]))
    or (len($genomes::varchar[]) = 0 and not is_reference)
group by digest, length
