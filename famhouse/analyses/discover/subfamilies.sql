-- One row per subfamily.
select subgroup as subfamily, parent, alignment, member as representative, shuffled_llr
from named
where is_representative
