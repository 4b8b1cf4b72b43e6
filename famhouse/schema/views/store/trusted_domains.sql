-- The rows of `family_assignments` as summaries count them. A domain is always given its closest family, however
-- poor the fit, so here `family` is null if it seems new or its confidence is under 0.5. A plain library gives none.
select * exclude (family), family as closest_family,
    case when is_novel is not true and coalesce(confidence, 1) >= 0.5 then family end as family
from family_assignments
