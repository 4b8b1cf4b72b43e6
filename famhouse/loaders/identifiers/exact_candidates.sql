-- The proteins whose identifier is exactly a mention's name. A lower rank is a better match.
select mentions.source, name, mentions.scope, genome, protein, digest, is_reference, 0 as rank,
    mentions.taxid = proteins.taxid as is_same_taxon
from store.mentions as mentions
join store.proteins as proteins on protein = name
left join (select source, name as scope, genome as home from store.genome_aliases) as aliases
    on aliases.source = mentions.source and aliases.scope = mentions.scope
where mentions.source in (select unnest($sources)) and coalesce(home, mentions.scope) in ('', genome)
