-- One row per hit of our own search, and genome that has its subject. With $reverse, the hits onto the focus.
with subjects as (
    select digest, place from store.proteins join places using (genome)
)

select item, place, subjects.digest as subject, bitscore, evalue
from store.searched_hits as hits
join focus_items on focus_items.digest = if($reverse, hits.subject, hits.query)
join subjects on subjects.digest = if($reverse, hits.query, hits.subject)
where hit_set = $hit_set
