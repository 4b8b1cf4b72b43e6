-- The terms in play: those that are known or that a feature maps to, and their ancestors below the roots. They are
-- numbered within each aspect, parents first, since a child has more ancestors than its parent.
--
-- `needs` is what a genome must be or have to get the term: by its name or an ancestor's, or by GO's taxon constraints.
with given as (
    select term from known
    union
    select unnest($further_terms::varchar[])
    union
    select go_term from term_mappings semi join features using (term)
),

in_play as materialized (
    select distinct ancestor as term
    from store.term_ancestors
    semi join given using (term)
    where ancestor not in ('GO:0003674', 'GO:0008150', 'GO:0005575')
),

named as materialized (
    select term, aspect, regexp_matches(name, 'organell|membrane-enclosed|^vesicle') as is_of_organelles,
        regexp_matches(
            name,
            '\b(nucleus|nuclear|nucleol|nucleocytoplasmic|mitochondri|Golgi|endoplasmic reticulum|ER\b|endomembrane'
            || '|endosom|lysosom|vacuol|peroxisom|microbody|chloroplast|plastid|cili(um|ary)|microtubule|spindle'
            || '|kinetochore|actin (cyto|fil)|spliceosom|mitotic|meiotic|autophag|endocyt|exocyt|intracellular vesicle'
            || '|vesicle-mediated|RNA polymerase I+\b|telomer|heterochromatin|ubiquitin-dependent|stress granule'
            || '|P-body|90S|perinuclear|fungal-type|ascospore|cellular bud|mating projection|ergosterol|eisosome'
            || '|multicellular organism|immune|inflammat|cell junction|synap|apopto)'
        ) and not regexp_matches(name, '\b(host|symbiont|other organism)') as is_eukaryotic,
        regexp_matches(
            name,
            '^(cell outer membrane|cell envelope|outer membrane-bounded periplasm|peptidoglycan-based|pilus)'
            || '|bacterial-type flagell|Gram-(nega|posi)tive-bacterium-type|archaeal-type flagell'
        ) as is_prokaryotic,
        regexp_matches(name, 'thylakoid|photosystem|phycobilisome') as is_of_thylakoids,
        regexp_matches(name, '^(cell outer membrane|periplasmic space)|Gram-negative-bacterium-type') as is_of_diderms
    from terms
    semi join in_play using (term)
    where aspect in ('MF', 'BP', 'CC')
),

required as (
    select term, unnest([
        if(is_eukaryotic, 'eukaryote', null), if(is_prokaryotic, 'prokaryote', null),
        if(is_of_thylakoids, 'thylakoid', null), if(is_of_diderms, 'outer membrane', null)
    ]) as need
    from named
    union
    select term, rule || ' ' || taxon from store.term_rules where rule in ('only', 'never')
),

judged as (
    select term, list_sort(list(distinct ancestor)) as ancestors,
        list_sort(list_distinct(list(if(is_parent, ancestor, null)))) as parents, list_distinct(list(need)) as needs
    from (from store.term_ancestors semi join in_play using (term))
    semi join (select term as ancestor from named) using (ancestor)
    left join (select term as ancestor, need from required) using (ancestor)
    group by term
)

select
    term, aspect, ancestors, parents,
    -- What a eukaryote teaches of organelles in general, it teaches of its own.
    list_sort(list_distinct(list_append(needs, if(is_of_organelles, 'eukaryote', null)))) as needs,
    (row_number() over (partition by aspect order by len(ancestors), term) - 1)::int as number
from judged
join named using (term)
