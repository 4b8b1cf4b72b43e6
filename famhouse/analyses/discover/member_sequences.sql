-- The proteins of the members, in their group's alignment and in the library.
select unnest([alignment, $run]) as alignment, member, genome, protein, start, stop
from named
join pieces using (parent, member)
