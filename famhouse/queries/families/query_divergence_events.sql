-- The paralogous and orthologous events by which each superfamily's families must have diverged (Gough, 2006).
--
-- One row per superfamily with several families. Families that share a genome are joined into groups, and each
-- group after the first is an orthologous event. Each family after the first in the genome that has the most is
-- a paralogous event. The other events, of one fewer than the families in all, could be either.
-- $confidence float = 0.9: The least confidence in a family.
-- $level int = 1: The level of the families, below the superfamily.
-- $run run(families): The families run. Default: the current one.
with recursive present as (
    select distinct superfamily, node as family, genome
    from family_levels
    anti join (from family_assignments where is_novel) using (run, genome, protein, start, stop)
    where run = $run and level = $level and confidence >= $confidence
),

together as (
    select distinct superfamily, this.family, other.family as partner
    from present as this
    join present as other using (superfamily, genome)
),

connected as (
    select superfamily, family, partner from together
    union
    select connected.superfamily, connected.family, together.partner
    from connected
    join together on together.superfamily = connected.superfamily and together.family = connected.partner
),

grouped as (
    select superfamily, count(*) as families, count(distinct leader) - 1 as orthologous
    from (select superfamily, min(partner) as leader from connected group by superfamily, family)
    group by superfamily
),

crowded as (
    select superfamily, count(*) as genomes, max(families) - 1 as paralogous
    from (select superfamily, count(*) as families from present group by superfamily, genome)
    group by superfamily
)

select superfamily, families, genomes, paralogous, orthologous, families - 1 - paralogous - orthologous as undecided,
    name
from grouped
join crowded using (superfamily)
left join (select family as superfamily, description as name from store.family_names where run = $run) using (superfamily)
where families > 1
order by families desc, superfamily
