-- One row per feature, with how many chosen and other units have it. An annotation implies the terms above it.
with implied as (
    select distinct unit, is_chosen, coalesce(ancestor, feature) as feature
    from units
    left join (select term as feature, ancestor from store.term_ancestors) using (feature)
    where $is_annotation
    union all
    select unit, is_chosen, feature from units where not $is_annotation
)

select feature, count(*) filter (is_chosen) as chosen_with, count(*) filter (not is_chosen) as others_with
from implied
group by feature
order by feature
