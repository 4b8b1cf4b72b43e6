-- One row per imported hit of the focus, and genome that has its subject. With $reverse, the hits onto the focus.
-- Each side of a hit set has one scope, so the join can be on the name alone: that is a third quicker than
-- `store.imported_protein_hits`.
with hits as not materialized (
    select
        if($reverse, subject, query) as own_name,
        if($reverse, query, subject) as other_name,
        split_part(if($reverse, subject_scope, query_scope), chr(9), 2) as own_scope,
        split_part(if($reverse, query_scope, subject_scope), chr(9), 2) as other_scope,
        bitscore,
        evalue
    from store.imported_hits
    where source = 'hits:' || $hit_set
),

linked as not materialized (
    select name, scope, genome, digest from store.current_links where source = 'hits:' || $hit_set
),

own as (
    select name, item from linked join focus_items using (digest)
    where genome = $focus and scope = (select own_scope from hits limit 1)
),

other as (
    select name, place, digest from linked join places using (genome)
    where scope = (select other_scope from hits limit 1)
)

select item, place, digest as subject, coalesce(bitscore, 0) as bitscore, coalesce(evalue, 'nan') as evalue
from hits
join own on own.name = own_name
join other on other.name = other_name
