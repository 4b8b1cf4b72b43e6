-- One row per families run and node or model of its library that has a name in words. ASTRAL's headers name
-- proteins and no nodes, so without dir.des a SCOP node goes by the commonest protein under it: `e.g. Myoglobin`.
with proteins as (
    select hierarchy, node,
        regexp_replace(regexp_extract(description, '^\S+\s+\([^)]*\)\s+([^{]*[^{\s])', 1), '\s+', ' ', 'g') as protein
    from store.hierarchy_members
    join store.hierarchies using (hierarchy)
    join store.alignment_rows using (alignment, member)
    where scheme = 'scop'
),

examples as (
    select hierarchy, node, protein, count(*) as members
    from (
        select hierarchy, unnest(list_distinct([node, regexp_extract(node, '^\w\.\d+\.\d+')])) as node, protein
        from proteins
    )
    where protein not in ('', 'automated matches')
    group by hierarchy, node, protein
),

described as (
    select hierarchy as target, node as family, description, 0 as rank from store.hierarchy_nodes
    union all
    select library, model, description, 0 from store.hmms
    union all
    select hierarchy, node, 'e.g. ' || protein,
        case when regexp_matches(protein, '(?i)hypothetical|uncharacteri') then 2 else 1 end + 1 / (members + 1)
    from examples
)

select run, family, first(description order by rank, description) as description
from described
join store.runs using (target)
where analysis = 'families' and description is not null
group by run, family
