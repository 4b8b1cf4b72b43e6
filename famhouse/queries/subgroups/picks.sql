-- The picks, with what is known of their subgroups and of their nearest characterised relatives.
with sizes as (
    select subgroup, count(*) as subgroup_members, count(label) as subgroup_characterised
    from grouped
    join functions using (member)
    group by subgroup
)

select
    rank,
    picked.member,
    subgroup,
    subgroup_members,
    subgroup_characterised,
    length(sequence) as length,
    nearest as nearest_characterised,
    if(nearest is null, null, round(100 * identity, 1)) as identity,
    functions.label,
    sequence
from picked
join grouped using (member)
join sizes using (subgroup)
left join functions on functions.member = picked.nearest
