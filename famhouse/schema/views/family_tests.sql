-- One row per `evaluate families` run, method and withheld member.
-- is_right: Whether the method chose the member's own family.
select *, assigned = family as is_right
from store.family_tests
