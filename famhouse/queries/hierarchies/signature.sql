-- The patterns of a node, or of every node on a member's path, with the member's residues from `numbered`.
with nodes as (
    select node from path_llrs where run = $run and hierarchy = $hierarchy and member = $member and $node is null
    union
    select $node
)

select
    node, position, residues, pattern_llrs.llr, foreground_share, background_share,
    $member as member, residue, number, contains(residues, residue) as is_match
from pattern_llrs
join node_llrs using (run, hierarchy, node)
join numbered using (position)
semi join nodes using (node)
where run = $run and hierarchy = $hierarchy
order by depth, pattern_llrs.llr desc, position
