-- The organism that most of each genome's proteins name.
select source, genome, organism as name
from new_proteins
where organism is not null and accession is not null and not is_reference
group by source, genome, organism
qualify row_number() over (partition by source, genome order by count(*) desc, organism) = 1
