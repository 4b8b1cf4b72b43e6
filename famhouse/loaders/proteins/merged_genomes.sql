-- The new cells, and what was known of their genomes in columns that the table does not have.
with known as (
    select source, genome, trait, value from store.traits
    union all
    select source, genome, unnest(['taxid', 'species', 'domain', 'phylum']),
        unnest([taxid::varchar, species, domain, phylum])
    from store.genome_facts
)

select * from cells
union all
select * from known semi join cells using (genome) anti join cells as newer using (genome, trait)
