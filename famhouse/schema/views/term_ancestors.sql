-- One row per term and ancestor, over `is_a` and `part_of` within an aspect. A term is its own ancestor.
select term, ancestor, bool_or(is_parent) as is_parent
from store.term_ancestors
group by term, ancestor
