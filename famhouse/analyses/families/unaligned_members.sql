-- One row per model of a library, with the members of its superfamily, unless a given alignment placed them already.
with gathered as (
    select
        superfamily, list(member order by ordinal) as members, list(sequence order by ordinal) as sequences,
        sum(length(sequence))::bigint as residues
    from store.family_references
    where run = $library
    group by superfamily
)

select superfamily, name, coalesce(built.hmm, loaded.hmm) as hmm, members, sequences, residues * length as cells
from store.family_models as built
join gathered using (superfamily)
left join (select model as name, hmm from store.hmms where library = $loaded) as loaded using (name)
anti join (from store.family_alignments where run = $library and path is not null) using (name)
where run = $library
order by superfamily, name
