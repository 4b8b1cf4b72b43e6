-- The genome or reference in which each load's entries live. Where the user named none, it is the proteome that
-- shares the most accessions with them, if that is a fifth of either. Strains share WP_ accessions, so those tell
-- nothing.
with groups as (
    select source, genome, is_reference, is_named, count(*) as size from store.uniprot_entries group by all
),

sizes as (
    select genome as home, count(*) as home_size from proteomes group by genome
),

accessions as (
    select source, genome, accession as entry, unnest([accession] || other_names) as accession
    from store.uniprot_entries
    where not is_named
),

shared as (
    select accessions.source, accessions.genome, proteomes.genome as home, proteomes.is_reference,
        count(distinct entry) as entries
    from accessions
    join (select genome, is_reference, coalesce(accession, protein) as accession from proteomes) as proteomes
        using (accession)
    where not starts_with(accession, 'WP_')
    group by all
),

found as (
    select source, genome, home, shared.is_reference
    from shared
    join groups using (source, genome)
    join sizes using (home)
    where 5 * entries >= least(size, home_size)
    qualify row_number() over (
        partition by source, genome order by home <> genome, shared.is_reference, entries desc, home
    ) = 1
)

select source, genome, is_named, coalesce(home, genome) as home,
    coalesce(found.is_reference, groups.is_reference) as is_reference
from groups
left join found using (source, genome)
