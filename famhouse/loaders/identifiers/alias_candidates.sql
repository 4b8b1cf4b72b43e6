-- The proteins that a mention may mean by another spelling, by another name or by its gene symbol.
with asked as (
    select source, name, scope, taxid, unnest(names) as alias, 10 * generate_subscripts(names, 1) as rank
    from (select *, [name] || spellings(name) || coalesce(other_names, []) as names from wanted)
),

known as (
    select genome, protein, protein as alias, 0 as rank from store.proteins
    union all
    select genome, protein, accession, 1 from store.proteins where accession is not null
    union all
    select genome, protein, unnest(spellings(protein)), 2 from store.proteins where contains(protein, '|')
    union all
    select genome, protein, split_part(accession, '.', 1), 3 from store.proteins where contains(accession, '.')
    union all
    select genome, protein, alias, 4 from store.aliases
),

symbols as (
    select genome, any_value(protein) as protein, gene
    from (select genome, protein, gene from store.proteins union select genome, protein, alias from store.protein_aliases)
    where gene in (select symbol from wanted)
    group by genome, gene
    having count(*) = 1
),

genome_taxa as (
    select distinct taxid from store.proteins where taxid is not null and not is_reference
),

matched as (
    select source, name, scope, taxid, genome, protein, asked.rank + known.rank as rank
    from asked
    join known using (alias)
    union all
    select source, name, scope, taxid, genome, protein, 1000000
    from wanted
    join symbols on gene = symbol
)

select matched.source, name, scope, genome, protein, digest, is_reference, rank,
    matched.taxid = proteins.taxid as is_same_taxon
from matched
left join (select source, name as scope, genome as home from store.genome_aliases) using (source, scope)
join store.proteins as proteins using (genome, protein)
-- Many species use one symbol, so a genome of unknown taxon is tried only if none has the taxon that is given.
where coalesce(home, scope) = genome or scope = '' and (
    rank < 1000000
    or coalesce(is_same_taxon, matched.taxid is null or matched.taxid not in (from genome_taxa))
)
