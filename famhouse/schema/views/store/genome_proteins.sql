-- One row per protein of a genome, without its residues.
-- is_uncharacterised: Whether it has no description, or one such as `hypothetical protein` that names no function.
select genome, protein, accession, gene, description, length, digest,
    coalesce(regexp_matches(
        lower(description),
        'hypothetical|uncharacteri[sz]ed|unknown function|\b(duf|upf)\d|^$'
            -- A bare `protein`, perhaps with a bacterial gene symbol in y, which marks a gene of unknown function.
            || '|^((predicted|putative|conserved|unnamed|inner|outer|membrane) )*protein( product| y[a-z]{3})?$'
    ), true) as is_uncharacterised
from store.proteins
where not is_reference
