-- The orders in which domains occur in proteins.
--
-- One row per architecture, the commonest first. The view `domain_architectures` has a row per protein.
-- $families bool = false: Tell domains apart by family, not only by superfamily.
-- $containing text = null: Only architectures with a domain of this superfamily or family.
-- $genomes genomes = null: Only these genomes, with commas between.
-- $run run(families): The families run. Default: the current one.
with chosen as (
    select genome, protein, domains, case when $families then families else superfamilies end as architecture,
        case when $families then family_names else superfamily_names end as names
    from domain_architectures
    where run = $run
        and (len($genomes::varchar[]) = 0 or genome in (select unnest($genomes::varchar[])))
        and ($containing::varchar is null or $containing in string_split(superfamilies || ' ~ ' || families, ' ~ '))
)

select
    architecture, domains, count(*) as proteins, count(distinct genome) as genomes,
    first(protein order by genome, protein) as example, min(names) as names
from chosen
group by architecture, domains
order by proteins desc, architecture
