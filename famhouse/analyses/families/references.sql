-- One row per superfamily, with the members that stand for it and the models that were loaded for it.
-- Identical members of a node count once. Past $max_size, the nodes take turns to give a member, and each gives one.
with sized as (
    select *, length(replace(row, '-', '')) as length
    from members
),

loaded as (
    select superfamily, seed, model as name, hmm
    from store.hmms
    join members on member = seed
    where library = $hierarchy
),

usable as (
    select *, member in (select seed from loaded) as is_seed
    from sized
    where is_seed or (length between $min_length and $max_length and regexp_matches(row, '[A-Z]'))
    qualify is_seed or row_number() over (partition by superfamily, lineage, row order by is_seed desc, member) = 1
),

queued as (
    select *, row_number() over (partition by superfamily, lineage order by md5(member)) as turn
    from usable
),

chosen as (
    select *
    from queued
    qualify is_seed or turn = 1 or row_number() over (partition by superfamily order by turn, md5(member)) <= $max_size
),

models as (
    select superfamily, list({name: name, seed: seed, hmm: hmm} order by name) as loaded
    from loaded
    group by superfamily
),

superfamilies as (
    select
        superfamily, any_value(is_aligned) as is_aligned,
        list({member: member, lineage: lineage, row: row} order by lineage, member) as members,
        count(*) as size, sum(length)::bigint as residues
    from chosen
    group by superfamily
)

select *
from superfamilies
left join models using (superfamily)
where loaded is not null or not exists (from models)
order by superfamily
