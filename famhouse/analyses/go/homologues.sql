-- One row per genome and annotated sequence that it has a homologue of. A close one is about half identical
-- over the whole length, and a clear one about 30% over the annotated sequence's.
with members as (
    select distinct genome, digest from store.proteins semi join targets using (genome)
),

found as (
    select query, subject, bitscore >= 0.8 * length as is_close, bitscore >= 0.3 * subject_length as is_clear
    from pairs
    union all
    select digest, digest, true, true from corpus where is_subject
)

select genome, subject as digest, bool_or(is_close) as is_close, bool_or(is_clear) as is_clear
from found
join members on members.digest = query
group by all
