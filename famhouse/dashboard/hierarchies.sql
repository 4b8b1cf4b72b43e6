-- One row per hierarchy, with its score in the newest current run that has one.
with scored as (
    select hierarchy, llr, nonroot_llr as subgroups_llr, run as scored_by
    from hierarchy_llrs
    join runs using (run)
    qualify row_number() over (partition by hierarchy order by is_current desc, snapshot desc) = 1
),

sized as (
    select hierarchy, count(*) as nodes from hierarchy_nodes group by hierarchy
),

peopled as (
    select hierarchy, count(*) as members from hierarchy_members group by hierarchy
)

select hierarchy, nodes, members, llr, subgroups_llr, scored_by, source
from hierarchies
left join sized using (hierarchy)
left join peopled using (hierarchy)
left join scored using (hierarchy)
order by members desc, hierarchy
