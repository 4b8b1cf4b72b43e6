-- One row per domain that is of, or closest to, the family or superfamily $family. As in `family_summary`, a gene
-- counts once, by its isoform with the most of them.
with found as (
    select genome, protein, start, stop, superfamily, closest_family, superfamily_evalue, confidence, is_novel,
        is_doubtful, coalesce($family in (family, superfamily), false) as counts, digest
    from store.trusted_domains
    where run = $run and $family in (closest_family, superfamily)
),

carriers as (
    select genome, protein, gene, description, gene_ids
    from store.run_proteins
    semi join found using (genome, protein)
    where run = $run and digest in (select digest from found)
),

genes as (
    select genome, protein, gene_id
    from (
        select genome, protein, unnest(any_value(gene_ids)) as gene_id, count(*) as domains
        from found join carriers using (genome, protein) where counts group by genome, protein
    )
    qualify row_number() over (partition by genome, gene_id order by domains desc, protein) = 1
)

select genome, protein, gene, description, start, stop, superfamily, closest_family as family, superfamily_evalue,
    confidence, is_novel, is_doubtful, counts, gene_id
from found
join carriers using (genome, protein)
left join (select *, true as counts from genes) using (genome, protein, counts)
where gene_id is not null or not counts
order by genome, protein, gene_id, start
