-- One row per row of an alignment to score, with its node in a hierarchy, if one is named, and its taxon.
with alignment as (
    select coalesce($alignment, (select alignment from store.hierarchies where hierarchy = $hierarchy)) as alignment
),

labels as (
    select member, node, taxid, phylum from store.hierarchy_members where hierarchy = $hierarchy
),

-- What loaded hierarchies over the alignment say, and failing that, the genomes that the rows come from.
stated as (
    select member, min(taxid) as taxid, min(phylum) as phylum
    from store.hierarchy_members
    where hierarchy in (
        select hierarchy from store.hierarchies semi join alignment using (alignment) where source not like 'run:%'
    )
    group by member
),

inherited as (
    select member, min(taxid) as taxid, min(phylum) as phylum
    from member_proteins
    semi join alignment using (alignment)
    join genomes using (genome)
    group by member
),

-- An inferred hierarchy leaves out only the rows that it rejects.
inferred as (
    select hierarchy
    from store.hierarchies
    join store.hierarchy_llrs using (hierarchy)
    where hierarchy = $hierarchy and source = 'run:' || run and is_optimized
)

select
    member, aligned, node,
    coalesce(labels.taxid, stated.taxid, inherited.taxid) as taxid,
    coalesce(labels.phylum, stated.phylum, inherited.phylum) as phylum
from store.alignment_rows
semi join alignment using (alignment)
left join labels using (member)
left join stated using (member)
left join inherited using (member)
where node is not null or $all_rows or exists (from inferred)
