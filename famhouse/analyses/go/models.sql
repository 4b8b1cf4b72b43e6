-- The models of plain libraries, such as Pfam, that some runs found in each sequence. A model goes by its accession,
-- as in pfam2go.
select digest, coalesce(split_part(accession, '.', 1), family) as term
from store.family_domains as domains
join (select run, parameters ->> 'hmms' as library from store.runs where list_contains($runs::varchar[], run)) using (run)
join (select library, model as family, accession from store.hmms) using (library, family)
semi join corpus using (digest)
