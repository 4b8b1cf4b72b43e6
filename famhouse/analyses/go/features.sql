-- What describes each sequence: its annotations of some kinds, and the models of plain libraries, such as Pfam, that
-- some runs found in it. A model goes by its accession, as in pfam2go.
select distinct digest, kind, term
from store.protein_annotations
semi join corpus using (digest)
where not is_negated and list_contains($kinds::varchar[], kind)
union
select digest, 'model', coalesce(split_part(accession, '.', 1), family)
from store.family_domains as domains
join (select run, parameters ->> 'hmms' as library from store.runs where list_contains($runs::varchar[], run)) using (run)
join (select library, model as family, accession from store.hmms) using (library, family)
semi join corpus using (digest)
