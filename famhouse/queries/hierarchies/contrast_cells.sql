-- The letters of a node's contrast alignment: one row per line and column. `$member`, if any, is first.
with patterns as (
    select position, residues, llr from pattern_llrs where run = $run and hierarchy = $hierarchy and node = $node
),

contrast as (
    select parent, consensus from node_llrs where run = $run and hierarchy = $hierarchy and node = $node
),

paths as (
    select member, node, llr from path_llrs where run = $run and hierarchy = $hierarchy
),

members as (
    select member, aligned, weight, assigned_node, llr
    from (select member, weight, assigned_node from member_llrs where run = $run and hierarchy = $hierarchy)
    join (select member, aligned from alignment_rows where alignment = $alignment) using (member)
    left join (from paths where node = $node) using (member)
    where llr is not null or member in (select member from paths where node = (select parent from contrast))
),

-- From each node in turn, the members that bring most: typical ones, and not redundant.
shown as (
    select member, aligned, row_number() over (order by turn, llr * weight desc, member) as line
    from (
        select *, row_number() over (partition by assigned_node order by llr * weight desc, member) as turn
        from members
        where llr is not null and member is distinct from $member
    )
    qualify line <= $sequences
),

sequences as (
    select 0 as line, member as label, aligned from alignment_rows where alignment = $alignment and member = $member
    union all
    select line, member, aligned from shown
    union all
    select $sequences + 1, 'consensus', consensus from contrast
),

letters as (
    select line, label, unnest(generate_series(1, length(aligned))) as position, unnest(string_split(aligned, '')) as letter
    from sequences
),

shares as (
    select
        members.llr is null as is_background, position, aligned[position] as letter,
        sum(weight) / sum(sum(weight)) over (partition by is_background, position) as share
    from members, patterns
    group by is_background, position, letter
),

-- At each pattern position, each side's two commonest residues, with their frequencies in tenths below.
commonest as (
    select *, row_number() over (partition by is_background, position order by share desc, letter) as rank
    from shares
    where share >= 0.1
    qualify rank <= 2
),

cells as (
    select *, true as is_residue from letters
    union all
    select
        $sequences + 2 + 4 * is_background::int + 2 * is_tenths::int + rank - 1,
        if(is_background, 'background', 'foreground') || if(is_tenths, ' tenths ', ' residue ') || rank,
        position, if(is_tenths, least(floor(10 * share), 9)::int::varchar, letter), not is_tenths
    from commonest, (values (false), (true)) as kinds (is_tenths)
)

select line, label, position, letter, residues, llr, coalesce(is_residue and contains(residues, letter), false) as is_match
from cells
left join patterns using (position)
order by line, position
