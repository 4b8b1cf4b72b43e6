-- The species, genus, phylum and domain at or above each node. In an excerpt, a node with no parent is a root.
-- NCBI called domains superkingdoms until 2025, when it also made viruses an acellular root.
with recursive own as materialized (
    select taxid, other_taxid as parent,
        if(rank = 'species', taxid, null) as species,
        if(rank = 'genus', taxid, null) as genus,
        if(rank = 'phylum', taxid, null) as phylum,
        if(rank in ('domain', 'superkingdom', 'acellular root'), taxid, null) as domain
    from nodes
),

descent as (
    select * exclude (parent) from own where parent = taxid or parent not in (select taxid from own)
    union all
    select own.taxid, coalesce(own.species, above.species), coalesce(own.genus, above.genus),
        coalesce(own.phylum, above.phylum), coalesce(above.domain, own.domain)
    from descent as above
    join own on own.parent = above.taxid and own.parent <> own.taxid
)

from descent
