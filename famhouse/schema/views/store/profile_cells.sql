-- One row per item and genome in which it has a hit or a member.
select run, genome, item, unnest(places) as place, unnest(amounts) as amount, unnest(certainties) as certainty,
    unnest(presence) as is_present, unnest(subjects) as subject, unnest(evalues) as evalue
from store.profile_entries
