-- One row per protein, of a genome or a reference, that can lend a name or terms to its homologues.
-- A list is empty if its genome has such terms and it has none, which counts against them. Otherwise it is null.
with listed as (
    select genome, protein,
        list_sort(list_distinct(list(case when kind = 'ec' then term end))) as ec,
        list_sort(list_distinct(list(case when kind = 'ko' then term end))) as ko
    from store.protein_annotations
    where kind in ('ec', 'ko') and not is_negated
    group by genome, protein
),

kinds as (
    select genome, bool_or(len(ec) > 0) as has_ec, bool_or(len(ko) > 0) as has_ko from listed group by genome
)

select genome, protein, digest, length, case when not is_uncharacterised then description end as product, gene,
    case when has_ec then coalesce(ec, []) end as ec,
    case when has_ko then coalesce(ko, []) end as ko
from store.described_proteins
left join listed using (genome, protein)
left join kinds using (genome)
where not is_uncharacterised or gene is not null or has_ec or has_ko
