-- The proteins that a file puts in more than one cluster. They are loaded into each.
select arg_max(file, line) as file, max(line) as line, 'protein in several clusters' as problem, name as detail
from new_members
group by name, scope
having count(distinct cluster) > 1
