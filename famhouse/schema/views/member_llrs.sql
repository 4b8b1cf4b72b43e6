-- One row per run and member of a hierarchy, with its node and what it contributes to the LLR.
select *
from store.member_llrs
