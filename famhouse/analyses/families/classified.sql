-- The rows of `family_domains` for the domains that were found, with the calls that were made on them.
select *, evalue as superfamily_evalue, lineage[-1] as family, confidences[-1] as confidence
from found
join calls using (digest, start, model)
