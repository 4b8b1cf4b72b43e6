-- A family's subgroups, with their sizes and representatives.
--
-- One row per subgroup or group of dropouts, the largest first. Its description is the one that `rename` gave it, or
-- else its representative's.
-- $run run(subgroups): The subgroups run. Default: the current one.
with members as (
    select subgroup, is_dropout, is_representative, member, described.description, length(sequence) as length
    from subgroups
    left join alignment_rows using (alignment, member)
    left join (from store.member_descriptions where run = $run) as described using (run, member)
    where run = $run
),

spread as (
    select subgroup, count(distinct genome) as genomes
    from subgroup_proteins
    where run = $run and genome in (select genome from store.proteins where not is_reference)
    group by subgroup
)

select
    subgroup,
    is_dropout,
    count(*) as members,
    coalesce(min(genomes), 0) as genomes,
    median(length)::integer as median_length,
    min(member) filter (is_representative) as representative,
    coalesce(min(curated.description), min(members.description) filter (is_representative)) as description
from members
left join (from store.subgroup_descriptions where run = $run) as curated using (subgroup)
left join spread using (subgroup)
group by subgroup, is_dropout
order by is_dropout, count(*) desc, length(subgroup), subgroup
