-- For each subgroup: a description, its rows, and a sample of its sequences.
-- It is described by its curator, or else as a third of its members are, or else by its representative.
with said as (
    select subgroup, regexp_replace(description, '\s*(\b(OS|OX|GN|PE|SV)=.*|\[[^\]]*\])$', '') as said, count(*) as members
    from grouped
    group by all
),

commonest as (
    select subgroup, first(said order by members desc, said) filter (said > '' and 3 * members >= total) as said
    from (select *, sum(members) over (partition by subgroup) as total from said)
    group by subgroup
),

curated as (
    select subgroup, description as given from store.subgroup_descriptions where run = $run
)

select
    subgroup,
    coalesce(min(given), min(said), 'Sequences like ' || min(member) filter (is_representative)),
    list(aligned),
    list(sequence order by md5(member))[:$most]
from grouped
left join commonest using (subgroup)
left join curated using (subgroup)
group by subgroup
