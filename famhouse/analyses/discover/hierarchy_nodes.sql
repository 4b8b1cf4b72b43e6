-- A group's subfamilies hang from its root. In the library, the groups hang from one root.
with leaves as (
    select alignment, parent, subgroup, 'Subfamily of ' || member as description from named where is_representative
),

nodes (hierarchy, node, parent, depth, description) as (
    select alignment, 'root', null, 0, parent from leaves
    union
    select alignment, subgroup, 'root', 1, description from leaves
    union
    select $run, 'root', null, 0, null from leaves
    union
    select $run, parent, 'root', 1, null from leaves
    union
    select $run, subgroup, parent, 2, description from leaves
)

select * from nodes
