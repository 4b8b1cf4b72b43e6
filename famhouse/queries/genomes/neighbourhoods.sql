-- The $genes genes on either side of each locus of `anchors` (genome, protein), which is read from left to right.
-- `place` counts genes from that locus. `left_end` and `right_end` are in bases from its first.
with loci as (
    select genome, contig, gene_id, arg_max(protein, {'span': stop - start, 'protein': protein}) as protein,
        min(locus_tag) as locus_tag, min(start) as start, max(stop) as stop, min(strand) as strand,
        min(circumference) as circumference
    from genes
    semi join anchors using (genome)
    group by genome, contig, gene_id
),

ordered as (
    select *, row_number() over (partition by genome, contig order by start, stop, gene_id) - 1 as number,
        count(*) over (partition by genome, contig) as total
    from loci
),

steps as (
    select genome, contig, gene_id as anchor, start as anchor_start, stop as anchor_stop, strand as anchor_strand,
        number, total, circumference is not null as is_circular, unnest(range(-$genes, $genes + 1)) as step
    from ordered
    semi join (from genes semi join anchors using (genome, protein)) using (genome, contig, gene_id)
),

wanted as (
    -- On a circle the steps run through the origin, but never reach a gene twice.
    select * exclude (number, total, is_circular),
        if(is_circular, (number + step + total) % total, number + step) as number,
        floor((steps.number + step) / total)::bigint as turns
    from steps
    where not is_circular or 2 * step between 1 - total and total
)

select genome, anchor, if(anchor_strand = '+', step, -step) as place, protein, locus_tag, contig, start, stop, strand,
    strand = anchor_strand as is_same_strand,
    if(anchor_strand = '+', start + shift - anchor_start, anchor_stop - stop - shift) as left_end,
    left_end + stop - start + 1 as right_end
from (select *, turns * coalesce(circumference, 0) as shift from wanted join ordered using (genome, contig, number))
