-- Each protein's inferred product and gene, and each of its EC numbers and KOs.
select genome, protein, case when kind in ('ec', 'ko') then kind || ' ' || term else kind end as item, term as value,
    source_genome, source_protein
from inferred_annotations
where run = $run
