-- What each member of a subgroups run is said to be: in its header as it was loaded, or else in its first protein's.
with loaded as (
    select run, member, description
    from store.subgroups as members
    left join store.aligned_sets as sets using (run)
    join store.alignment_rows as rows using (member)
    where rows.alignment = coalesce(sets.alignment, members.alignment)
),

linked as (
    select run, member, arg_min(description, (genome, protein)) as description
    from subgroup_proteins
    join store.proteins using (genome, protein)
    group by run, member
)

select run, member, coalesce(nullif(loaded.description, ''), linked.description) as description
from loaded
left join linked using (run, member)
