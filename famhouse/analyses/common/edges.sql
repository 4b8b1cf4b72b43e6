-- The hits between nodes, and within those that stand for several sequences, weighted by -log10 E, capped at 200.
select queries.node as query, subjects.node as subject, (-log10(greatest(evalue, 1e-200)))::float as weight,
    hits.* exclude (query, subject)
from found as hits
join graph_nodes as queries on queries.digest = hits.query
join graph_nodes as subjects on subjects.digest = hits.subject
where evalue <= $evalue and (queries.node <> subjects.node or queries.copies > 1)
