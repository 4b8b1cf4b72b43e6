-- The subfamilies that `run discover` found, with their signature residues.
--
-- One row per subfamily. The signature is its strongest patterns: the allowed residues, then the position in the
-- representative protein.
-- $parent text = null: Only those of this cluster or superfamily.
-- $residues int = 8: How many signature residues to show.
-- $run run(discover): The discover run. Default: the current one.
with chosen as (
    select * from subfamilies where run = $run and parent = coalesce($parent, parent)
),

described as (
    select subgroup as subfamily, count(distinct genome) as genomes, mode(gene order by gene) as gene,
        mode(description order by description) as description
    from subgroup_proteins
    join store.proteins using (genome, protein)
    where run = $run and subgroup in (select subfamily from chosen)
    group by subgroup
),

representatives as (
    select subfamily, alignment, coalesce(any_value(inserted), any_value(aligned)) as row, min(start) as start
    from (select subfamily, alignment, representative as member from chosen)
    join store.alignment_rows using (alignment, member)
    join member_proteins using (alignment, member)
    group by all
),

-- Each item of `columns` is a match column, with the insertion before it.
numbered as (
    select subfamily, residues, llr,
        start - 1 + length(replace(array_to_string(columns[:position], ''), '-', '')) as number
    from (select *, regexp_extract_all(row, '[a-z]*[^a-z]') as columns from representatives) as representatives
    join pattern_llrs on run = $run and hierarchy = representatives.alignment and node = subfamily
    where columns[position] not like '%-'
    qualify row_number() over (partition by subfamily order by llr desc, position) <= $residues
),

signatures as (
    select subfamily, string_agg(residues || number, ' ' order by number) as signature from numbered group by subfamily
)

select parent, subfamily, members, genomes, gene, description, llr, shuffled_llr, representative, signature
from chosen
join described using (subfamily)
left join signatures using (subfamily)
order by parent, members desc, subfamily
