-- One row per families run and node or model of its library that has a description.
with described as (
    select hierarchy as target, node as family, description from store.hierarchy_nodes
    union all
    select library, model, description from store.hmms
)

select run, family, min(description) as description
from described
join store.runs using (target)
where analysis = 'families' and description is not null
group by run, family
