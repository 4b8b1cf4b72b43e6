-- The sequences whose hits are a node's edges, and their scores with themselves, or their residues if those are
-- not known. Whichever member of a near-identical group a user searched stands for it.
with own_hits as (
    select query as digest, max(bitscore) as own from found where query = subject and bitscore > 0 group by query
)

select digest, node, own, if(own is null or ($is_located and digest = representative), sequence, '') as sequence,
    digest = representative as is_representative
from representatives
join nodes using (representative)
join store.sequences using (digest)
left join own_hits using (digest)
where digest = representative or $is_imported
order by node, digest
