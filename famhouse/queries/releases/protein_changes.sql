-- One row per protein that came or went, and per way in which one that stayed has changed.
with stayed as (
    select * from pairs where old_protein is not null and new_protein is not null
),

changes (change, genome, protein, old, new) as (
    select 'added', genome, protein, null, new.description from pairs where old_protein is null
    union all
    select 'removed', genome, protein, old.description, null from pairs where new_protein is null
    union all
    select 'renamed', genome, protein, old_protein, new_protein from stayed where old_protein <> new_protein
    union all
    select 'sequence changed', genome, protein, old.length || ' residues', new.length || ' residues'
    from stayed where old.digest <> new.digest
    union all
    select 'gene changed', genome, protein, old.gene, new.gene from stayed where old.gene is distinct from new.gene
    union all
    select 'description changed', genome, protein, old.description, new.description
    from stayed where old.description is distinct from new.description
)

select 'protein' as subject, change, genome, protein, null::varchar as item, old, new, null::varchar as cause
from changes
