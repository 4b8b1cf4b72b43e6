-- The terms in play: those that are known or that a feature maps to, and their ancestors below the roots. They are
-- numbered within each aspect, parents first, since a child has more ancestors than its parent.
--
-- A term is taken to need a eukaryotic or a prokaryotic cell by its name or an ancestor's.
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
            || '|P-body|90S|perinuclear|fungal-type|ascospore|cellular bud|mating projection|ergosterol|eisosome)'
        ) and not regexp_matches(name, '\b(host|symbiont|other organism)') as is_eukaryotic,
        regexp_matches(
            name,
            '^(cell outer membrane|cell envelope|outer membrane-bounded periplasm|peptidoglycan-based|pilus)'
            || '|bacterial-type flagell|Gram-(nega|posi)tive-bacterium-type|archaeal-type flagell'
        ) as is_prokaryotic
    from terms
    semi join in_play using (term)
    where aspect in ('MF', 'BP', 'CC')
),

ancestry as (
    select links.term, ancestor, bool_or(is_parent) as is_parent, is_eukaryotic, is_prokaryotic
    from (from store.term_ancestors semi join in_play using (term)) as links
    join named on named.term = ancestor
    group by all
),

judged as (
    select
        term, list_sort(list(ancestor)) as ancestors, list_sort(list(if(is_parent, ancestor, null))) as parents,
        bool_or(is_eukaryotic) as is_eukaryotic, bool_or(is_prokaryotic) as is_prokaryotic
    from ancestry
    group by term
)

select
    term, aspect, ancestors, list_filter(parents, lambda parent: parent is not null) as parents,
    -- What a eukaryote teaches of organelles in general, it teaches of its own.
    judged.is_eukaryotic or is_of_organelles as not_in_prokaryotes,
    judged.is_prokaryotic as not_in_eukaryotes,
    (row_number() over (partition by aspect order by len(ancestors), term) - 1)::int as number
from judged
join named using (term)
