-- The GO annotations to learn from: one row per protein and term, without the three roots.
select distinct genome, protein, digest, term, aspect
from store.protein_annotations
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
