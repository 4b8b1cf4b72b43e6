-- Hits between sequences, by digest, which is how analyses read them. An imported set may have several rows
-- for a pair, and a searched set keeps the hits of sequences that are gone: join to the sequences in scope.
select
    hit_set, query, subject, identity, evalue, bitscore, query_start, query_stop, subject_start, subject_stop
from store.searched_hits
union all
select
    hit_set, query_digest, subject_digest, identity, evalue, bitscore,
    query_start, query_stop, subject_start, subject_stop
from store.imported_protein_hits
