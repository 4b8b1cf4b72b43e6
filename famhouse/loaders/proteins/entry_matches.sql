-- The proteins of proteomes that each entry describes. `is_covered` says that the entry need not be added.
with entries as not materialized (
    select entries.* exclude (genome, is_reference, is_named), home, homes.is_reference, homes.is_named
    from store.uniprot_entries as entries
    join entry_homes as homes using (source, genome)
),

-- An accession is the same protein anywhere, unless the user said which genome is meant.
by_accession as materialized (
    select entries.source, accession, genome, protein, proteomes.digest,
        genome = home or not (is_named or proteomes.is_reference) as is_covered
    from entries
    join proteomes using (accession)
    where genome = home or not proteomes.is_reference and (entries.is_reference or not is_named)
),

-- The rest are looked for at home alone, among the proteins that no entry has taken.
unmatched as materialized (
    select source, accession, home as genome, digest, [accession, entry_name] || secondary_accessions || other_names as names
    from entries
    anti join (from by_accession where is_covered) using (source, accession)
    where home in (select genome from proteomes)
),

free as materialized (
    select seeking.source, genome, protein, accession, digest
    from proteomes
    join (select distinct source, genome from unmatched) as seeking using (genome)
    anti join by_accession as taken
        on (taken.source, taken.genome, taken.protein) = (seeking.source, proteomes.genome, proteomes.protein)
),

free_names as (
    select source, genome, protein, digest, unnest([protein, accession]) as name from free
    union all
    select free.source, genome, protein, digest, alias from free join store.protein_aliases using (genome, protein)
),

named as (
    select distinct source, asked.accession, genome, protein, known.digest, known.digest = asked.digest as is_identical
    from (select source, accession, genome, digest, unnest(names) as name from unmatched) as asked
    join free_names as known using (source, genome, name)
),

-- A name that several entries hold, such as the accession of one that was split, does not settle which is meant.
by_name as materialized (
    select source, accession, genome, protein, digest
    from named
    qualify is_identical or count(*) over (partition by source, genome, protein) = 1
),

by_sequence as (
    select source, rest.accession, genome, protein, digest
    from (from unmatched anti join by_name using (source, accession)) as rest
    join (from free anti join by_name using (source, genome, protein)) as others using (source, genome, digest)
    where not regexp_full_match(coalesce(others.accession, ''), '[A-Z][0-9][A-Z0-9]{4,}(-[0-9]+)?')
)

from by_accession
union all
select *, true from by_name
union all
select *, true from by_sequence
