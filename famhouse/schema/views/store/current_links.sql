-- One row per mention and protein that it names. A protein whose sequence has changed since a hit file was
-- resolved is left out.
select source, name, scope, genome, protein, digest
from store.links
where problem is null
