-- The facts that differ, each with the nearest cause that there is. An old fact goes under the name that its protein
-- has now. A fact may say which source it was loaded from, or which genome or protein it was inferred from.
with optional as (
    select null::varchar as source, null::varchar as source_genome, null::varchar as source_protein where false
),

old_renamed as (
    select facts.* replace (coalesce(pairs.protein, facts.protein) as protein, value::varchar as value)
    from (from old_facts union all by name from optional) as facts
    left join pairs on pairs.genome = facts.genome and pairs.old_protein = facts.protein
),

differing as (
    select
        coalesce(new.genome, old.genome) as genome,
        coalesce(new.protein, old.protein) as protein,
        coalesce(new.item, old.item) as item,
        old.value as old_value,
        new.value::varchar as new_value,
        coalesce(new.source, old.source) as source,
        old.source_genome as old_genome, old.source_protein as old_source,
        new.source_genome as new_genome, new.source_protein as new_source
    from old_renamed as old
    full join (from new_facts union all by name from optional) as new
        on old.genome is not distinct from new.genome
        and old.protein is not distinct from new.protein
        and old.item is not distinct from new.item
    where old_value is distinct from new_value
),

-- What became of the proteins and genomes that a fact may have come from.
proteins as (
    select genome, protein, string_agg(change, ', ' order by change) as what
    from changes where subject = 'protein' and change <> 'renamed' group by genome, protein
)

select
    $subject,
    case when old_value is null then 'added' when new_value is null then 'removed' else 'changed' end,
    differing.genome, differing.protein, item, old_value, new_value,
    coalesce(
        case
            when pairs.protein is null then null
            when old_protein is null then 'the protein is new'
            when new_protein is null then 'the protein was removed'
            when $is_result and old.digest <> new.digest then 'its sequence changed'
        end,
        'its source ' || new_source || ' in ' || new_genome || ': ' || arrived.what,
        'its old source ' || old_source || ' in ' || old_genome || ': ' || departed.what,
        case when coalesce(new_source, old_source) is null then genome_causes.cause end,
        source_causes.cause,
        $cause::varchar
    )
from differing
left join pairs using (genome, protein)
left join proteins as arrived on arrived.genome = new_genome and arrived.protein = new_source
left join proteins as departed on departed.genome = old_genome and departed.protein = old_source
left join genome_causes on genome_causes.genome = coalesce(new_genome, old_genome)
left join source_causes using (source)
