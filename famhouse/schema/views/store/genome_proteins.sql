-- One row per protein of a genome, without its residues.
-- is_uncharacterised: Whether it has no description, or one such as `hypothetical protein` that names no function.
select genome, protein, accession, gene, description, length, digest,
    coalesce(regexp_matches(
        lower(description),
        'hypothetical|uncharacteri[sz]ed|unknown function|\b(duf|upf)\d|^(predicted|putative|conserved|unnamed) protein( product)?$|^$'
    ), true) as is_uncharacterised
from store.proteins
where not is_reference
