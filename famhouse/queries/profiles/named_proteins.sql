-- One row per protein of a focus genome, with its item.
select item, protein as name, gene, description
from store.profile_items
join store.proteins using (genome, digest)
where run = $run and genome = $focus
