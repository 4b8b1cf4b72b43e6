-- One row per genome of the merged cells.
select
    source,
    genome,
    max(value) filter (trait = 'taxid') as taxid,
    max(value) filter (trait = 'species') as species,
    max(value) filter (trait = 'domain') as domain,
    max(value) filter (trait = 'phylum') as phylum
from merged
group by source, genome
