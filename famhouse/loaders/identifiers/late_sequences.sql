-- The sequences that a release has added to a genome, for each loaded hit set that was made before it.
with added as (
    select genome, digest from store.proteins where genome in (select distinct genome from proteins_before)
    except
    select genome, digest from proteins_before
)

select source, genome, digest
from added
join (select distinct source, genome from earlier where list_contains($hit_sets, source)) using (genome)
anti join store.late_sequences using (source, genome, digest)
