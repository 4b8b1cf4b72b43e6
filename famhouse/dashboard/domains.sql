-- One row per domain that is of, or closest to, the family or superfamily $family. As in `family_summary`, a gene
-- counts once, by its isoform with the most of them.
with found as (
    select genome, protein, start, stop, superfamily, closest_family, superfamily_evalue, confidence, is_novel,
        is_doubtful, coalesce($family in (family, superfamily), false) as counts, digest
    from store.trusted_domains
    where run = $run and $family in (closest_family, superfamily)
),

carriers as (
    select genome, protein, digest, gene, description
    from store.protein_rows
    semi join (from store.run_versions where run = $run) using (genome, version)
    where digest in (select digest from found)
),

loci as (
    select genome, protein, domains, coalesce(gene_id, digest::varchar) as gene_id
    from (select genome, protein, digest, count(*) as domains from found where counts group by all)
    left join store.genes using (genome, protein)
),

genes as (
    select genome, protein, gene_id from loci
    qualify row_number() over (partition by genome, gene_id order by domains desc, protein) = 1
)

select genome, protein, gene, description, start, stop, superfamily, closest_family as family, superfamily_evalue,
    confidence, is_novel, is_doubtful, counts, gene_id
from found
join carriers using (genome, protein, digest)
left join (select *, true as counts from genes) using (genome, protein, counts)
where gene_id is not null or not counts
order by genome, protein, gene_id, start
