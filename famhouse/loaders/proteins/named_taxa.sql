-- Each taxon with the names of its lineage, under its own number and under those that were merged into it.
with numbers as (
    select taxid as number, taxid from nodes
    union all
    select taxid, other_taxid from merged anti join nodes using (taxid)
)

select number as taxid, numbers.taxid as current_taxid, nullif(nodes.other_taxid, numbers.taxid) as parent,
    nodes.rank, own.name, species.name as species, genus.name as genus, phylum.name as phylum, domain.name as domain
from numbers
join nodes on nodes.taxid = numbers.taxid
join lineages on lineages.taxid = numbers.taxid
join names as own on own.taxid = numbers.taxid
left join names as species on species.taxid = lineages.species
left join names as genus on genus.taxid = lineages.genus
left join names as phylum on phylum.taxid = lineages.phylum
left join names as domain on domain.taxid = lineages.domain
