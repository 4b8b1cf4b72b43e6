-- What was odd about the proteins that were loaded all the same, or left out.
select source, file, line, 'inner stop, stored as X' as problem, protein as detail
from new_proteins
where has_inner_stop
union all
select source, file, line, 'no sequence, left out', protein
from new_proteins
where length = 0
union all
select source, file, line, 'too long to search', protein
from new_proteins
where length > $max_length
