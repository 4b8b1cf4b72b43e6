-- Three points for each gene of `near`, which outline its arrow. The neighbourhoods that share the most clusters with
-- the protein's own come first, and the clusters that are in the most neighbourhoods get the colours.
with rows_shown as (
    select genome, anchor, count(*) over () as total,
        row_number() over (
            order by bool_or(is_own) desc,
                count(distinct cluster) filter (cluster in (select cluster from near where is_own)) desc, genome, anchor
        ) as row
    from near
    group by genome, anchor
    qualify row <= $rows
),

shown as (
    select *, if(count(distinct anchor) over (partition by genome) > 1, genome || ' ' || anchor, genome) as label
    from near
    join rows_shown using (genome, anchor)
),

colours as (
    select cluster, concat_ws(' ', cluster, coalesce(mode(gene order by gene), mode(description order by description)[:30]))
        as name,
        row_number() over (order by bool_or(place = 0) desc, count(*) desc, min(abs(place)), cluster) as colour
    from shown
    where cluster is not null
    group by cluster
    having count(*) > 1 or bool_or(place = 0)
    qualify colour <= $colours
),

sized as (
    select *, least((right_end - left_end) / 2, (max(right_end) over () - min(left_end) over ()) / 80) as head from shown
),

points as (
    select *,
        unnest(if(is_same_strand, [left_end, right_end - head, right_end], [left_end, left_end + head, right_end])) as x,
        unnest(if(is_same_strand, [0.3, 0.3, 0], [0, 0.3, 0.3]))::double as half
    from sized
)

select row, total, label, place, genome, protein, gene, description, cluster, contig, start, colour,
    coalesce(name, 'other') as "group", x / 1000 as kb, row - half as top, row + half as bottom
from points
left join colours using (cluster)
order by row, place, x
