-- Each genome's lineage, whether it is a eukaryote, and the compartments that it lacks, given the sequences in `training`.
--
-- An organism is a genome's lineage if they are one, or of one taxon, or if the genome has close homologues of
-- half of the organism's annotated sequences and these are no small part of the genome.
--
-- Where no table says, a genome is a prokaryote if it has far fewer homologues of the proteins of the eukaryotic
-- cell's own machinery (the markers) than of other annotated proteins: about 0.45 times as many, against
-- 0.9 or more for even a reduced eukaryote. The threshold of 0.7 was set on the benchmarks' 41 genomes.
--
-- A genome lacks a compartment if it has clear homologues of under a third of the annotated proteins that only
-- cells with that compartment have, its `witnesses`.
with sized as (
    select genome, count(distinct digest) as sequences
    from store.proteins
    semi join targets using (genome)
    group by genome
),

taught as (
    select * from organisms semi join training using (digest)
),

eligible as (
    select organism, any_value(taxid) as taxid, count(*) as annotated
    from taught
    group by organism
    having annotated >= $min_annotated
),

shared as (
    select genome, organism, count(*) as close from homologues join taught using (digest) where is_close group by all
),

compared as (
    select genome, organism, annotated, (targets.taxid = eligible.taxid) is true as is_same from targets, eligible
),

lineages as (
    select genome,
        first(organism order by organism = genome desc, is_same desc, close desc, annotated desc, organism) as lineage
    from compared
    join sized using (genome)
    left join shared using (genome, organism)
    where organism = genome or is_same or (close >= 0.5 * annotated and close >= 0.1 * sequences)
    group by genome
),

markers as (
    select genome, count(*) filter (is_marker) as found,
        count(*) * (select avg(is_marker::int) from training) as expected
    from homologues
    join training using (digest)
    group by genome
),

witnessed as (
    select genome, compartment, avg(coalesce(is_clear, false)::int) as share
    from targets
    cross join witnesses
    left join homologues using (genome, digest)
    group by genome, compartment
),

lacking as (
    select genome, list(compartment) filter (share < 1 / 3) as lacks
    from witnessed
    group by genome
)

select genome, lineage, coalesce(is_eukaryote, if(expected >= 15, found > 0.7 * expected, null)) as is_eukaryote,
    domain, taxa, coalesce(lacks, []) as lacks
from targets
left join lineages using (genome)
left join markers using (genome)
left join lacking using (genome)
order by genome
