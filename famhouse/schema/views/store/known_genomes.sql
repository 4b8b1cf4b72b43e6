-- One row per genome that has proteins, or a column in a matrix of `load presence`.
select genome from store.proteins where not is_reference
union
select coalesce(genome, name) from store.presence_genomes left join store.genome_aliases using (source, name)
