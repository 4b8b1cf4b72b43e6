-- One row per run and protein that has domains, with its domains from the N-terminus to the C-terminus.
-- domains: How many domains it has.
-- superfamilies: Their superfamilies, with ` ~ ` between; with a plain library, their models.
-- families: Their families. The superfamily stands for a domain that has none, or is doubtful.
-- superfamily_names: `superfamilies` in words, where the library has them.
-- family_names: `families` in words.
select
    run, genome, protein,
    count(*) as domains,
    string_agg(coalesce(superfamily, family), ' ~ ' order by start, stop) as superfamilies,
    string_agg(label, ' ~ ' order by start, stop) as families,
    string_agg(coalesce(superfamily_name, superfamily, name, label), ' ~ ' order by start, stop) as superfamily_names,
    string_agg(coalesce(name, label), ' ~ ' order by start, stop) as family_names
from store.trusted_domains
group by run, genome, protein
