-- One row per split group.
select alignment, list(member order by ordinal), list(aligned order by ordinal), list(subgroup order by ordinal),
    list(phylum order by ordinal)
from named
group by alignment
order by alignment
