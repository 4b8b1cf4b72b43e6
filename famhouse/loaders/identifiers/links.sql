-- Each mention's proteins, or the reason why it has none. A name that fits different sequences is not guessed.
with best_in_genome as (
    select source, name, scope, genome, protein, digest, is_reference, rank,
        coalesce(is_same_taxon, false) as is_same_taxon
    from candidates
    qualify row_number() over (partition by source, name, scope, genome, protein order by rank) = 1
        and rank = min(rank) over (partition by source, name, scope, genome)
),

-- The best kind of match settles which sequence is meant: an identifier before a symbol, then the source's
-- own taxon, then a genome before a reference.
meant as (
    select source, name, scope, min(digest) as digest, min(digest) <> max(digest) as is_ambiguous
    from (
        from best_in_genome
        qualify rank() over (
            partition by source, name, scope order by rank >= 1000000, not is_same_taxon, is_reference, rank
        ) = 1
    )
    group by all
),

-- A hit describes the sequence that was searched, so it does not pass to a later sequence of the same name.
pinned as (
    select source, name, scope, any_value(digest) as digest
    from store.links
    where starts_with(source, 'hits:') and digest is not null
    group by all
),

judged as (
    select source, name, scope, coalesce(pinned.digest, if(is_ambiguous, null, meant.digest)) as digest,
        case
            when meant.digest is null then 'unknown protein'
            when pinned.digest is not null then 'sequence changed since the search'
            else 'identifier fits several sequences'
        end as problem_if_unlinked
    from store.mentions
    left join meant using (source, name, scope)
    left join pinned using (source, name, scope)
    where source in (select unnest($sources))
)

select source, name, scope, genome, protein, digest, if(protein is null, problem_if_unlinked, null) as problem
from judged
left join best_in_genome using (source, name, scope, digest)
