-- The hits between nodes, each as its bit score over the geometric mean of its sequences' scores with themselves.
select queries.node as query, subjects.node as subject,
    least(1, bitscore / sqrt(queries.own * subjects.own))::float as similarity
from found as hits
join searched as queries on queries.digest = hits.query
join searched as subjects on subjects.digest = hits.subject
where queries.node <> subjects.node and bitscore > 0 and coalesce(evalue, 0) <= $evalue
