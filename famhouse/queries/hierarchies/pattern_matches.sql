-- One row per pattern of a node and node with members of its own: the percentage of those that match.
with patterns as (
    select position, residues, llr from pattern_llrs where run = $run and hierarchy = $hierarchy and node = $node
),

supergroups as (
    select supergroup, node, node_llr from supergroup_llrs where run = $run and hierarchy = $hierarchy
),

background as (
    select node
    from supergroups
    where supergroup = (select parent from node_llrs where run = $run and hierarchy = $hierarchy and node = $node)
),

matches as (
    select
        assigned_node as node, residues, position, patterns.llr, count(*) as members,
        100 * avg(contains(residues, aligned[position])::int) as percent
    from member_llrs
    join (select member, aligned from alignment_rows where alignment = $alignment) using (member)
    cross join patterns
    where run = $run and hierarchy = $hierarchy
    group by all
),

cells as (
    select
        coalesce(node, 'rejected') || ' (' || members || ')' as label, residues, position, llr, percent, node_llr,
        case
            when node_llr is not null then 'foreground'
            when node is null then 'rejected'
            when node in (from background) then 'background'
            else 'no part'
        end as side
    from matches
    left join (from supergroups where supergroup = $node) using (node)
)

select *
from cells
order by
    list_position(['foreground', 'background', 'no part', 'rejected'], side),
    avg(percent) over (partition by label) desc, label, llr desc, position
