-- Domains that belong to a known superfamily, but seem to fit none of its families.
--
-- One row per domain, the likeliest to be new first. `under` is the deepest node that it does fit, and `genomes`
-- counts those that have such a domain under that node.
-- $superfamily text = null: Only this superfamily.
-- $run run(families): The families run. Default: the current one.
select
    genome, protein, start, stop, superfamily, last_fork as under, novelty, superfamily_evalue, closest_domain,
    count(distinct genome) over (partition by last_fork) as genomes, superfamily_name
from family_assignments
where run = $run and is_novel and ($superfamily::varchar is null or superfamily = $superfamily)
order by novelty desc, genome, protein, start
