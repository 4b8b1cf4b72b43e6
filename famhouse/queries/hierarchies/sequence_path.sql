select member, depth, node, path_llrs.llr, percentile, matches, patterns, node_llrs.llr as node_llr, members
from path_llrs
join node_llrs using (run, hierarchy, node)
where run = $run and hierarchy = $hierarchy and member = $member
order by depth
