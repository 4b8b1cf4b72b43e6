-- The GO annotations to learn from: one row per protein and term, without the three roots. A protein that only
-- contributes to a function, or acts upstream of a process, teaches nothing of it.
with qualified as (
    select source, genome, protein, coalesce(current_terms.term, given.term) as term
    from store.qualified_annotations as given
    join store.current_links using (source, name, scope)
    left join store.current_terms as current_terms on given_term = given.term
)

select distinct genome, protein, digest, term, aspect
from store.protein_annotations
anti join qualified using (source, genome, protein, term)
join terms using (term)
where kind = 'go' and not is_negated
    and aspect in ('MF', 'BP', 'CC')
    and term not in ('GO:0003674', 'GO:0008150', 'GO:0005575')
    and (len($learn_from::varchar[]) = 0 or list_contains($learn_from::varchar[], genome))
    and if(
        len($evidence::varchar[]) = 0,
        coalesce(evidence, '') not in ('IEA', 'ND'),
        list_has_any($evidence::varchar[], [evidence, 'ALL'])
    )
