-- The proteins whose identifier is exactly a mention's name. A lower rank is a better match.
select mentions.source, name, scope, genome, protein, digest, is_reference, 0 as rank,
    mentions.taxid = proteins.taxid as is_same_taxon
from store.mentions as mentions
join store.proteins as proteins on protein = name
where mentions.source in (select unnest($sources)) and scope in ('', genome)
