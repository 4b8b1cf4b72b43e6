-- One row per run and genome that it can answer for. A run of alignments or models has none.
-- In format 1, runs of GO and of profiles list their genomes only in their own tables.
select run, genome from store.run_genomes
union
select run, genome from store.go_genomes
union
select run, unnest([genome, reference_genome]) from store.profile_references where genome <> ''
union
select run, reference_genome from store.profile_references where genome = '' and place is not null
union
select substr(source, 10), genome from store.current_links where starts_with(source, 'clusters:')
