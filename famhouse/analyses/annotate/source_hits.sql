-- The best hits of a genome's own sequences among the sources of other genomes and references.
-- A loaded set may have searched a pair the other way round, and may lack identities and positions.
with either_way as (
    select query, subject, identity, bitscore, evalue,
        abs(query_stop - query_start) + 1 as span, abs(subject_stop - subject_start) + 1 as source_span
    from found
    union all
    select subject, query, identity, bitscore, evalue,
        abs(subject_stop - subject_start) + 1, abs(query_stop - query_start) + 1
    from found
    where $is_imported
    union all
    -- A sequence that is too short or repetitive for a hit is still itself.
    select digest, digest, 100, length, 0, length, length from own
),

scored as (
    select query as protein, number as source, own.length, sources.length as source_length, identity, span, source_span,
        greatest(coalesce(bitscore, 25 - log2(greatest(evalue, 1e-300))), 1)::double as bits,
        least(own.length, sources.length) as shorter
    from either_way
    join own on own.digest = query
    join annotated as sources on sources.digest = subject
    where sources.genome <> $genome and coalesce(evalue, 0) <= 0.001
    qualify row_number() over (partition by query, number order by bits desc, identity desc, span desc, source_span desc) = 1
)

select protein, source, bits,
    coalesce(identity / 100, least(bits / (2 * shorter), 1))::double as identity,
    least(coalesce(span, shorter) / length, 1) as coverage,
    least(coalesce(source_span, shorter) / source_length, 1) as source_coverage,
    bits / max(bits) over (partition by source) as reciprocity
from scored
