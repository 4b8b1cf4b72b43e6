-- The cluster of a protein, among those that a run of profiles read.
select min(cluster)
from clusters
where genome = $genome and protein = $protein
    and run = (select parameters ->> 'clusters' from runs where run = $run)
