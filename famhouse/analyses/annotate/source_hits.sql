-- The hits of some sequences among the sources, by their numbers. A loaded set may lack identities and positions.
with spanned as (
    select query, subject, identity, coalesce(bitscore, 25 - log2(greatest(evalue, 1e-300))) as bits,
        abs(query_stop - query_start) + 1 as span, abs(subject_stop - subject_start) + 1 as source_span
    from found
    where coalesce(evalue, 0) <= 0.001 and query <> subject
    union all
    -- A sequence that is too short or repetitive for a hit is still itself.
    select digest, digest, 100, greatest(length, bitscore), length, length
    from own
    left join (select query as digest, bitscore from found where query = subject) using (digest)
)

select own.number as protein, sources.number as source, greatest(bits, 1)::double as bits,
    coalesce(identity / 100, least(greatest(bits, 1) / (2 * least(own.length, sources.length)), 1))::double as identity,
    least(coalesce(span, least(own.length, sources.length)) / own.length, 1) as coverage,
    least(coalesce(source_span, least(own.length, sources.length)) / sources.length, 1) as source_coverage
from spanned
join own on own.digest = query
join annotated as sources on sources.digest = subject
