-- The proteins as they were read, with their clean sequences. A locus tag that stands for a gene's name is no name.
select * replace (
    coalesce(mended, sequence) as sequence,
    if(is_tag, null, gene) as gene,
    coalesce(locus_tag, if(is_tag, gene, null)) as locus_tag
)
from raw_proteins
join examined using (serial)
