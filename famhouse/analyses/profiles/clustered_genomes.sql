-- The genomes that a run over clusters covers: the columns of the matrix, if $clusters is one, or else those chosen.
with in_matrix as (
    select coalesce(genome, name) as genome
    from store.presence_genomes
    left join store.genome_aliases using (source, name)
    where source = 'presence:' || $clusters
)

from in_matrix where len($genomes::varchar[]) = 0 or list_contains($genomes::varchar[], genome)
union all
select genome from chosen where not exists (from in_matrix)
