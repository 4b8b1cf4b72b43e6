-- One row per run and protein that has domains, with its domains from the N-terminus to the C-terminus.
-- domains: How many domains it has.
-- superfamilies: Their superfamilies, with ` ~ ` between; with a plain library, their models.
-- families: Their families, or the superfamily of a domain that has none.
select
    run, genome, protein,
    count(*) as domains,
    string_agg(coalesce(superfamily, family), ' ~ ' order by start, stop) as superfamilies,
    string_agg(coalesce(family, superfamily), ' ~ ' order by start, stop) as families
from family_assignments
group by run, genome, protein
