-- One row per protein of a genome or a reference, without its residues.
-- is_uncharacterised: Whether it has no description, or one such as `hypothetical protein` that names no function.
select *,
    coalesce(regexp_matches(
        lower(description),
        'hypothetical|uncharacteri[sz]ed|unknown function|\b(duf|upf)\d|^$'
            -- A bare `protein`, or one of some place, perhaps with a bacterial gene symbol in y, which marks a gene of
            -- unknown function.
            || '|^((predicted|putative|probable|possible|conserved|unnamed|inner|outer|integral|(trans)?membrane'
            || '|cytoplasmic|periplasmic|exported|secreted) )*protein( product| y[a-z]{3})?$'
    ), true) as is_uncharacterised
from store.proteins
