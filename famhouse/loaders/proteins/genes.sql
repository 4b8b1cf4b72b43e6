-- The loci whose file names their gene or gives their position, and the isoforms among the other proteins.
--
-- UniProt names a gene by a symbol or a locus tag. A bacterium's paralogues often share a symbol, as groL's do, so
-- symbols tell genes only in a proteome that lists isoforms: one in which a fifth of the proteins share theirs.
with unnamed as (
    select source, genome, protein, digest, accession, gene, locus_tag from loci where gene_id is null and not is_reference
),

with_isoforms as (
    select genome
    from (select genome, gene, count(*) as proteins from unnamed where accession is not null group by all)
    group by genome
    having 5 * sum(proteins) filter (gene is not null and proteins > 1) >= sum(proteins)
),

-- An isoform's accession is its entry's with a number.
entries as (
    select source, genome, protein, digest,
        coalesce(
            max(if(genome in (from with_isoforms), gene, null)) over entry,
            max(locus_tag) over entry,
            split_part(accession, '-', 1)
        ) as gene_id
    from unnamed
    where accession is not null
    window entry as (partition by genome, split_part(accession, '-', 1))
),

-- Identical sequences count once anyway, so only a gene that has several needs a name, which they all take.
shared as (
    select genome, digest, min(gene_id) as gene_id
    from entries
    semi join (select genome, gene_id from entries group by all having min(digest) <> max(digest)) using (genome, gene_id)
    group by all
)

select distinct source, genome, protein, gene_id, locus_tag, contig, start, stop, strand, circumference
from loci
where gene_id is not null and not is_reference
union all by name
select source, genome, protein, gene_id from unnamed join shared using (genome, digest)
