-- One row per name in the tables of `load genomes`, with the genome that it means. A name that fits none is left
-- out, unless there are no genomes yet.
with named as (
    select source, load, facts.genome as name, coalesce(aliases.genome, facts.genome) as genome, taxid, species, domain, phylum
    from store.genome_facts as facts
    join store.sources using (source)
    left join store.genome_aliases as aliases using (source)
)

select * from named
where genome in (select genome from store.known_genomes) or not exists (select 1 from store.known_genomes)
