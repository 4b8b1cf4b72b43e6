-- One row per imported HSP and pair of proteins that its names resolve to.
select
    substr(hits.source, 6) as hit_set,
    queries.genome as query_genome,
    queries.protein as query,
    subjects.genome as subject_genome,
    subjects.protein as subject,
    hits.identity, hits.evalue, hits.bitscore,
    hits.query_start, hits.query_stop, hits.subject_start, hits.subject_stop,
    queries.digest as query_digest,
    subjects.digest as subject_digest
from store.imported_hits as hits
join store.hit_links as queries on queries.name = hits.query and queries.scope = hits.query_scope
join store.hit_links as subjects on subjects.name = hits.subject and subjects.scope = hits.subject_scope
