-- The rows of `family_assignments` as every summary counts them: a doubtful domain has no `family`.
-- `label` is its family, or else its superfamily, and `name` is that in words.
select * exclude (family), family as closest_family,
    case when not is_doubtful then family end as family,
    case when is_doubtful or family is null then superfamily else family end as label,
    case when is_doubtful or family is null then superfamily_name else family_name end as name
from family_assignments
