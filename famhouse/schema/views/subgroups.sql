-- One row per run and member of its family, with the member's subgroup.
select run, alignment, member, subgroup, is_dropout, is_representative
from store.subgroups
