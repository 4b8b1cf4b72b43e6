-- Each mention's proteins, or the reason why it has none. A name that fits different sequences is not guessed,
-- unless it was linked to one of them before. A broken link keeps its genome and sequence.
with best_in_genome as (
    select source, name, scope, genome, protein, digest, is_reference, rank,
        coalesce(is_same_taxon, false) as is_same_taxon, was_linked is not null as was_linked
    from candidates
    left join (select distinct source, name, scope, genome, true as was_linked from earlier)
        using (source, name, scope, genome)
    qualify row_number() over (partition by source, name, scope, genome, protein order by rank) = 1
        and rank = min(rank) over (partition by source, name, scope, genome)
),

-- The best kind of match settles which sequence is meant: an identifier before a symbol, then the source's
-- own taxon, then a genome before a reference, then the genome that had the name first.
meant as (
    select source, name, scope, min(digest) as digest, min(digest) <> max(digest) as is_ambiguous
    from (
        from best_in_genome
        qualify rank() over (
            partition by source, name, scope order by rank >= 1000000, not is_same_taxon, is_reference, not was_linked, rank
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

last_seen as (
    select source, name, scope, min(genome) as last_genome, min(digest) as last_digest
    from earlier
    group by source, name, scope
    having count(distinct genome) = 1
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

select source, name, scope, coalesce(genome, last_genome) as genome, protein, coalesce(digest, last_digest) as digest,
    if(protein is null, problem_if_unlinked, null) as problem
from judged
left join best_in_genome using (source, name, scope, digest)
left join last_seen using (source, name, scope)
