-- What was inferred of each sequence, in one row.
select digest,
    any_value(term) filter (kind = 'product') as product,
    any_value(confidence) filter (kind = 'product') as confidence,
    any_value(source_protein || ' in ' || source_genome) filter (kind = 'product') as named_after,
    any_value(term) filter (kind = 'gene') as gene,
    list(term order by term) filter (kind = 'ec') as ec,
    list(term order by term) filter (kind = 'ko') as ko
from found
group by digest
