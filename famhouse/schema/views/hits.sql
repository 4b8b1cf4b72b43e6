-- One row per alignment of a query protein with a subject protein.
-- hit_set: `search:` and the engine for a search of ours, else the name of the imported source.
-- query_genome: The query's genome or reference.
-- query: The query protein.
-- subject_genome: The subject's genome or reference.
-- subject: The subject protein.
select
    hits.hit_set,
    queries.genome as query_genome,
    queries.protein as query,
    subjects.genome as subject_genome,
    subjects.protein as subject,
    hits.identity, hits.evalue, hits.bitscore,
    hits.query_start, hits.query_stop, hits.subject_start, hits.subject_stop
from store.searched_hits as hits
join store.proteins as queries on queries.digest = hits.query
join store.proteins as subjects on subjects.digest = hits.subject
union all
select * exclude (query_digest, subject_digest)
from store.imported_protein_hits
