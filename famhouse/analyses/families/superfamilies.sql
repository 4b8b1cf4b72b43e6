-- One row per superfamily of a library: its references in their order, and those of its models that
-- `wanted_models` (name) lists, with each reference's path through them.
with kept as (
    select *
    from store.family_references
    where run = $library
),

gathered as (
    select
        superfamily,
        list(member order by ordinal) as members,
        list(lineage order by ordinal) as lineages,
        list(sequence order by ordinal) as sequences,
        list(scores order by ordinal) as scores,
        sum(length(sequence))::bigint as residues
    from kept
    group by superfamily
),

aligned as (
    select name, list(path order by ordinal) as paths, list(part order by ordinal) as parts
    from store.family_alignments
    semi join wanted_models using (name)
    join kept using (run, superfamily, member)
    where $with_models
    group by name
),

models as (
    select
        superfamily,
        list({
            name: name, seed: seed, tau: tau, slope: slope, profile: profile, paths: paths, parts: parts, hmm: loaded.hmm
        } order by name) as models
    from store.family_models
    join aligned using (name)
    left join (select model as name, hmm from store.hmms where library = $loaded) as loaded using (name)
    where run = $library
    group by superfamily
)

select *
from gathered
left join models using (superfamily)
