-- Drops the candidates that would move a name away from the genome in which it was found: two genomes may both
-- have a `g1.t1`. A name does move to the same sequence, to a genome that most of its source moves to in that way
-- (a renamed one), to the taxon that its source gives, and on from a reference or from a guess by gene symbol.
delete from candidates
where (source, name, scope, genome) in (
    with held as (
        select source, name, scope, any_value(earlier.digest) as earlier_digest, list(genome) as genomes
        from earlier
        semi join (from store.mentions where symbol is null) using (source, name, scope)
        where scope = '' and genome not in (select distinct genome from store.proteins where is_reference)
        group by source, name, scope
    ),

    elsewhere as (
        select source, name, scope, genome, digest = earlier_digest as is_same
        from candidates
        join held using (source, name, scope)
        where not list_contains(genomes, genome) and is_same_taxon is not true
    ),

    renamed as (
        select source, genome
        from elsewhere
        where source not in (select source from earlier semi join store.proteins using (genome))
        group by source, genome
        having 2 * count(*) filter (is_same) > count(*)
    )

    select source, name, scope, genome from elsewhere anti join renamed using (source, genome) where not is_same
)
