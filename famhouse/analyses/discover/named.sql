-- The members of the split groups, with their subfamilies' identifiers. Each group is an alignment, `RUN/GROUP`.
select
    $run || '/' || parent as alignment,
    split.*,
    names.name as subgroup,
    sequence,
    phylum,
    row_number() over (partition by parent order by sequence, member) as ordinal
from split
join members using (parent, member)
left join names using (member)
