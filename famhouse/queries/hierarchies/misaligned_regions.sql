with paths as (
    select member, node, matches, patterns
    from path_llrs
    join node_llrs using (run, hierarchy, node)
    where run = $run and hierarchy = $hierarchy and is_supported
),

members as (
    select member, count(*) as all_levels, sum(matches) as all_matches, sum(patterns) as all_patterns
    from paths
    group by member
    having bool_or(node = $node) and all_patterns - all_matches >= 3
),

-- A gap is a deletion or the end of a fragment, and says nothing either way.
checks as (
    select
        member, node, position, contains(residues, aligned[position]) as is_match,
        least(foreground_share, 0.98) as expected
    from paths
    semi join members using (member)
    join (select member, aligned from alignment_rows where alignment = $alignment) using (member)
    join (select * from pattern_llrs where run = $run and hierarchy = $hierarchy) using (node)
    where aligned[position] not in ('-', 'X')
),

-- A misaligned residue matches a pattern by chance, about one time in ten.
sums as (
    select
        *,
        row_number() over so_far as place,
        sum(if(is_match, ln(0.1 / expected), ln(0.9 / (1 - expected)))) over so_far as total
    from checks
    window so_far as (partition by member order by position, node)
),

-- A stretch runs from a new low of the running total to the peak before the next one.
heights as (
    select *, least(0, min(total) over (partition by member order by place)) as low, total - low as height
    from sums
),

stretches as (
    select *
    from heights
    where height > 0
    qualify place <= arg_max(place, height) over (partition by member, low)
),

regions as (
    select
        member, min(position) as start, max(position) as stop, max(height) as score,
        count(*) filter (not is_match) as missed, count(*) as patterns,
        count(distinct node) filter (not is_match) as levels
    from stretches
    group by member, low
)

select member, start, stop, score, missed, patterns, levels, aligned[start:stop] as region
from regions
join members using (member)
join (select member, aligned from alignment_rows where alignment = $alignment) using (member)
where score >= $min_score and missed >= 3 and levels >= least(all_levels, 2)
    and 2 * (all_matches - (patterns - missed)) > all_patterns - patterns
order by score desc, member, start
