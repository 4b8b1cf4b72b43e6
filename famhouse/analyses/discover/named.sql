-- The members of the split groups, with their subfamilies' identifiers. Each group is an alignment, `RUN/GROUP`.
with phyla as (
    select member, min(phylum) as phylum
    from pieces
    join genomes using (genome)
    group by member
)

select
    $run || '/' || parent as alignment,
    split.* exclude (label),
    names.name as subgroup,
    sequence,
    phylum,
    row_number() over (partition by parent order by sequence, member) as ordinal
from split
join members using (parent, member)
left join names using (member)
left join phyla using (member)
