-- One row per member of a hierarchy that lies in a superfamily and has a sequence.
-- `lineage` is the nodes that hold it, from just below the superfamily downwards.
-- `row` is its A3M row if the members are all in one alignment, and else its residues.
with recursive described as (
    select member, node, scheme, aligned, inserted, sequence
    from store.hierarchy_members
    join store.hierarchies using (hierarchy)
    join store.alignment_rows using (alignment, member)
    where hierarchy = $hierarchy
),

form as (
    select count(aligned) = count(*) and min(length(aligned)) = max(length(aligned)) as is_aligned
    from described
),

nodes as (
    select node, parent
    from store.hierarchy_nodes
    where hierarchy = $hierarchy
),

paths as (
    select node, [node] as path
    from nodes
    where parent is null
    union all
    select nodes.node, list_append(path, nodes.node)
    from nodes
    join paths on nodes.parent = paths.node
),

-- A plain path's first part is its superfamily. The rows of one alignment are all homologous, so there the root is.
placed as (
    select
        member, path,
        case when is_aligned then coalesce(inserted, aligned) else sequence end as row,
        is_aligned,
        case
            when $depth::integer is not null then $depth::integer + 1
            when scheme in ('scop', 'cath') then list_position(
                list_transform(path, lambda code: regexp_matches(
                    code, case scheme when 'scop' then '^[a-z](\.\d+){2}$' else '^\d+(\.\d+){3}$' end
                )),
                true
            )
            when is_aligned or path[1] not in ('root', '/') then 1
            else 2
        end as place
    from described
    join paths using (node)
    cross join form
)

select member, path[place] as superfamily, path[place + 1:] as lineage, row, is_aligned
from placed
where place <= len(path)
