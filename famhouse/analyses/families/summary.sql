-- How many domains a run found, and how sure it is of their families.
select
    (select count(*) from store.run_proteins where run = $run) as proteins,
    count(distinct (genome, protein)) as with_domains,
    count(*) as domains,
    count(distinct superfamily) as superfamilies,
    count(distinct family) filter (not is_doubtful) as families,
    count(*) filter (confidence >= 0.99) as confident,
    count(*) filter (is_novel) as novel,
    count(*) filter (is_doubtful) as doubtful
from family_assignments
where run = $run
