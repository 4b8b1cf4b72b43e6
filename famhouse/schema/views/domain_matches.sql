-- One row per match of a signature to a protein.
-- source: The member database, such as Pfam.
select distinct genome, protein, library as source, signature, start, stop, evalue
from store.domain_matches
join store.current_links using (source, name, scope)
