-- The annotated sequences of each organism. A genome is one organism, and a reference has one for each taxon.
with annotated as (
    select distinct genome, digest, if(is_reference, proteins.taxid, genomes.taxid) as taxid
    from store.proteins as proteins
    semi join known using (genome, protein)
    left join genomes using (genome)
)

select digest, taxid,
    genome || if(count(distinct coalesce(taxid, 0)) over (partition by genome) > 1, ':' || coalesce(taxid, 0), '')
        as organism
from annotated
