-- The first reason, if any, why `entries` are not the UniProt entries of their sources.
select file, line, format('`{}` is not a UniProt accession', accession) as cause
from entries
where not regexp_full_match(accession, '[A-Z][0-9][A-Z0-9]{4,}(-[0-9]+)?')
union all
select arg_max(file, serial), arg_max(line, serial), format('the entry {} is given twice', accession)
from entries
semi join (select source, accession from entries group by all having count(*) > 1) using (source, accession)
group by source, accession
order by 1, 2
limit 1
