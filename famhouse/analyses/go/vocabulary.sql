-- The terms in play: those that are known or that a feature maps to, and their ancestors below the roots. They are
-- numbered within each aspect, parents first, since a child has more ancestors than its parent.
--
-- A term is taken to need a eukaryotic or a prokaryotic cell by its name or an ancestor's.
with given as (
    select term from go_known
    union
    select unnest($further_terms::varchar[])
    union
    select go_term from term_mappings semi join go_described using (term)
),

ancestry as (
    select term, ancestor, is_parent
    from term_ancestors
    where term in (select ancestor from term_ancestors semi join given using (term))
        and ancestor not in ('GO:0003674', 'GO:0008150', 'GO:0005575')
),

named as (
    select term, aspect, name,
        regexp_matches(
            name,
            '\b(nucleus|nuclear|nucleol|nucleocytoplasmic|mitochondri|Golgi|endoplasmic reticulum|ER\b|endomembrane'
            || '|endosom|lysosom|vacuol|peroxisom|microbody|chloroplast|plastid|cili(um|ary)|microtubule|spindle'
            || '|kinetochore|actin (cyto|fil)|spliceosom|mitotic|meiotic|autophag|endocyt|exocyt|cytoplasmic vesicle'
            || '|RNA polymerase I+\b|fungal-type|ascospore)'
        ) and not regexp_matches(name, '\b(host|symbiont|other organism)') as is_eukaryotic,
        regexp_matches(
            name,
            '^(cell outer membrane|cell envelope|outer membrane-bounded periplasm|peptidoglycan-based|pilus)'
            || '|bacterial-type flagell|Gram-(nega|posi)tive-bacterium-type|archaeal-type flagell'
        ) as is_prokaryotic
    from terms
    semi join ancestry using (term)
    where aspect in ('MF', 'BP', 'CC')
),

judged as (
    select
        own.term, own.aspect, list_sort(list(ancestor)) as ancestors,
        coalesce(list_sort(list(ancestor) filter (is_parent)), []) as parents,
        -- What a eukaryote teaches of organelles in general, it teaches of its own.
        bool_or(above.is_eukaryotic) or regexp_matches(own.name, 'organell|membrane-enclosed') as not_in_prokaryotes,
        bool_or(above.is_prokaryotic) as not_in_eukaryotes
    from ancestry
    join named as own using (term)
    join named as above on above.term = ancestor
    group by own.term, own.aspect, own.name
)

select *, (row_number() over (partition by aspect order by len(ancestors), term) - 1)::int as number
from judged
