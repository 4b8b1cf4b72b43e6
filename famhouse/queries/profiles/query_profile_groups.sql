-- The groups of proteins, or of clusters, that are present in exactly the same genomes.
--
-- One row per focus genome and group of two or more, the most widespread first.
-- $focus genome = null: Only this focus genome's.
-- $run run(profiles): The profiles run. Default: the newest current one.
select genome, profile_group, present_in, group_size, list(coalesce(gene, protein) order by gene, protein) as members
from profile_groups
left join store.proteins using (genome, protein)
where run = $run and group_size > 1 and ($focus::varchar is null or genome = $focus)
group by genome, profile_group, present_in, group_size
order by genome, present_in desc, group_size desc, profile_group
