-- The entries as they are stored. The formats list names in different orders.
select * replace (
    list_sort(secondary_accessions) as secondary_accessions,
    list_sort(isoforms) as isoforms,
    list_sort(list_distinct(other_names || [locus_tag])) as other_names,
    nullif(length, 0) as length,
    if(length > 0, digest, null) as digest
)
from entries
