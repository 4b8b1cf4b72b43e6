-- The number of proteins of each subgroup in each genome.
--
-- One row per subgroup and genome that has it.
-- $run run(subgroups): The subgroups run. Default: the current one.
select subgroup, genome, count(distinct protein) as proteins
from subgroup_proteins
where run = $run and genome in (select genome from store.proteins where not is_reference)
group by subgroup, genome
order by length(subgroup), subgroup, genome
