-- One row per run and focus protein, with the group of those that are present in exactly the same genomes.
-- genome: The focus genome; null in a run over clusters.
-- protein: The focus protein, or in a run over clusters the cluster.
-- profile_group: The group. Its name comes from the set of genomes; null if no reference genome has the protein.
-- group_size: How many of the focus genome's proteins are in the group.
-- present_in: How many reference genomes have the protein.
select
    run,
    nullif(genome, '') as genome,
    protein,
    profile_group,
    nullif(count(profile_group) over (partition by run, genome, profile_group), 0) as group_size,
    present_in
from store.profiled
