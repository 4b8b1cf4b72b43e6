-- One row per superfamily of a library: its references in their order, and those of its models that
-- `wanted_models` (name) lists, with each reference's path through them as some runs stored it.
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
        list(odds order by ordinal) filter (odds is not null) as odds,
        sum(length(sequence))::bigint as residues
    from kept
    left join store.family_profiles using (run, superfamily, member)
    group by superfamily
),

paths as (
    select superfamily, name, member, max(path) as path, max(part) as part
    from store.family_alignments
    semi join wanted_models using (name)
    where $with_models and list_contains($runs::varchar[], run)
    group by superfamily, name, member
),

aligned as (
    select name, list(path order by ordinal) as paths, list(part order by ordinal) as parts
    from paths
    join kept using (superfamily, member)
    group by name
),

enriching as (
    select name, list(aligned order by ordinal) as homologues
    from store.family_homologues
    where $with_homologues and run = $library
    group by name
),

models as (
    select
        superfamily,
        list({
            name: name, seed: seed, tau: tau, slope: slope, profile: profile, paths: paths, parts: parts,
            homologues: homologues, hmm: loaded.hmm
        } order by name) as models
    from store.family_models
    join aligned using (name)
    left join enriching using (name)
    left join (select model as name, hmm from store.hmms where library = $loaded) as loaded using (name)
    where run = $library
    group by superfamily
)

select *
from gathered
left join models using (superfamily)
