-- One row per sequence of the focus, and other member of its orthogroup in a genome that was searched.
select distinct item, place, other.digest as subject
from clusters as own
join focus_items using (digest)
join clusters as other using (run, cluster)
join places on places.genome = other.genome
where run = $run and own.genome = $focus
