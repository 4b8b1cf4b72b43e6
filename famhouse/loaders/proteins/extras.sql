-- Whether any of `loci` may give rows of genes, of aliases and of annotations, and whether any two are identical.
select count(coalesce(gene_id, accession)) > 0,
    bool_or(coalesce(locus_tag, aliases, "references") is not null or regexp_matches(protein, '[:,()]')),
    bool_or("references" <> ''),
    count(distinct digest) < count(*)
from loci
