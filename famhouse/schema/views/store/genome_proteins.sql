-- One row per protein of a genome, without its residues.
-- is_uncharacterised: Whether it has no description, or one such as `hypothetical protein` that names no function.
-- gene_ids: The genes that code for it, as its file names them; or else its digest, so identical sequences are one.
with named as (
    select genome, protein, list_sort(list(gene_id)) as gene_ids from store.genes group by genome, protein
)

select genome, protein, accession, gene, description, length, digest,
    coalesce(regexp_matches(
        lower(description),
        'hypothetical|uncharacteri[sz]ed|unknown function|\b(duf|upf)\d|^$'
            -- A bare `protein`, perhaps with a bacterial gene symbol in y, which marks a gene of unknown function.
            || '|^((predicted|putative|conserved|unnamed|inner|outer|membrane) )*protein( product| y[a-z]{3})?$'
    ), true) as is_uncharacterised,
    coalesce(gene_ids, [digest::varchar]) as gene_ids
from store.proteins
left join named using (genome, protein)
where not is_reference
