-- That there is each genome, and its place in the taxonomy.
from (
    select genome, null::varchar as protein, unnest([null, 'taxid', 'species', 'domain', 'phylum']) as item,
        unnest([genome, taxid::varchar, species, domain, phylum]) as value
    from genomes
)
where value is not null
