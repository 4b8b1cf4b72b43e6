-- The proteins with an identifier, an accession or a gene, or with some words in their description.
--
-- One row per protein, of genomes and references alike, the closest matches first. Case does not matter.
-- $text text: What to look for. A protein must have every word, in any order.
-- $genome genome = null: Only this genome's proteins.
-- $limit int = 1000: The most rows.
with candidates as not materialized (
    select genome, protein, accession, gene, description, length
    from store.proteins
    where $genome::varchar is null or genome = $genome
),

aliased as (
    select genome, protein, true as is_alias from store.aliases where lower(alias) = lower(trim($text)) group by all
),

-- The first word alone is a plain scan, and leaves few rows for the test of them all.
worded as (
    select *
    from (select *, lower(concat_ws(' ', protein, accession, gene, description)) as words from candidates)
    where trim($text) <> '' and contains(words, split_part(lower(trim($text)), ' ', 1))
        and list_bool_and([contains(words, word) for word in string_split(lower(trim($text)), ' ')])
),

found as (
    select * exclude (words) from worded
    union
    select * from candidates semi join aliased using (genome, protein)
),

ranked as (
    select *, case
        when lower(trim($text)) in (lower(protein), lower(accession), lower(split_part(accession, '.', 1))) then 1
        when lower(gene) = lower(trim($text)) then 2
        when is_alias then 1
        when lower(description) = lower(trim($text)) then 3
        else 4
    end as rank
    from found
    left join aliased using (genome, protein)
)

select genome, protein, gene, description, length, ['identifier', 'gene', 'description', 'words'][rank] as matched_by
from ranked
order by rank, genome, protein
limit greatest($limit, 0)
