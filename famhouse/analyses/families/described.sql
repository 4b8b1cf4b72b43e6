-- Each sequence's domains as text. As in summaries, the superfamily stands for a family that is new or doubtful.
with judged as (
    select digest, start, stop, if(is_novel or confidence < 0.5, superfamily, family) as family
    from (from called union all by name (select superfamily, confidence, is_novel from family_assignments limit 0))
)

select digest, list(concat_ws(' ', family, description, format('({}-{})', start, stop)) order by start) as domains
from judged
left join (from store.family_names where run = $run) using (family)
group by digest
