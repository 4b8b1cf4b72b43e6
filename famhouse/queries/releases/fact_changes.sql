-- The facts that differ. An old fact goes under the name that its protein has now.
with old_renamed as (
    select old_facts.genome, coalesce(pairs.protein, old_facts.protein) as protein, item, value::varchar as value
    from old_facts
    left join pairs on pairs.genome = old_facts.genome and pairs.old_protein = old_facts.protein
),

differing as (
    select
        coalesce(new.genome, old.genome) as genome,
        coalesce(new.protein, old.protein) as protein,
        coalesce(new.item, old.item) as item,
        old.value as old_value,
        new.value::varchar as new_value
    from old_renamed as old
    full join new_facts as new
        on old.genome is not distinct from new.genome
        and old.protein is not distinct from new.protein
        and old.item is not distinct from new.item
    where old_value is distinct from new_value
)

select
    $subject,
    case when old_value is null then 'added' when new_value is null then 'removed' else 'changed' end,
    genome, protein, item, old_value, new_value,
    if($cause::varchar is not null and old.digest is distinct from new.digest, 'the sequence', $cause::varchar)
from differing
left join pairs using (genome, protein)
