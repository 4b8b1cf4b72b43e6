-- How many domains of each family each genome has.
--
-- One row per genome and family. Domains that seem new, or fall short of the confidence, count under no family.
-- A gene counts once, as in `gene_copies`, with the isoform that has the most.
-- $confidence float = 0.5: The least confidence in a family. The default is that of `is_doubtful`.
-- $superfamily text = null: Only this superfamily.
-- $genomes genomes = null: Only these genomes, with commas between.
-- $run run(families): The families run. Default: the current one.
with chosen as (
    select
        genome, protein, superfamily,
        -- A plain library gives no confidence.
        case when is_novel is not true and coalesce(confidence, 1) >= $confidence then family end as family
    from family_assignments
    where run = $run
        and (len($genomes::varchar[]) = 0 or genome in (select unnest($genomes::varchar[])))
        and ($superfamily::varchar is null or superfamily = $superfamily)
),

by_protein as (
    select genome, protein, superfamily, family, count(*) as domains from chosen group by all
),

by_gene as (
    select genome, gene_id, superfamily, family, max(domains) as domains
    from by_protein
    join gene_copies using (genome, protein)
    group by all
)

select genome, superfamily, family, sum(domains)::bigint as domains, count(*) as proteins,
    min(names.description) as name
from by_gene
left join (select family as label, description from store.family_names where run = $run) as names
    on label = coalesce(family, superfamily)
group by genome, superfamily, family
order by genome, superfamily, family
