-- One row per protein of a genome, with what is known of it and what the current runs found. A column is null
-- where there is nothing to list, or the analysis has not covered its present sequence.
-- cluster: Its cluster.
-- domains: How many domains were found in it, by all the libraries together.
-- superfamilies: The superfamilies of those domains, library by library and from the N terminus.
-- families: Their families, in the same order. The superfamily stands for one that is new or under 0.5 in confidence.
-- family_names: The descriptions of those families, where the library gives them.
-- signatures: The signatures that match it, such as Pfam's, as loaded from InterProScan or UniProt.
-- subgroup: Its subgroup: of a `subgroups` run before a `discover` run, and then of the last run by name.
-- subgroup_run: That run.
-- profile_group: The group of its genome's proteins that are present in exactly the same genomes.
-- known_go: Its loaded GO terms.
-- known_functions: The names of those terms, in the same order.
-- predicted_go: Its most specific predicted GO terms that score 0.3 or more, the likeliest first.
-- predicted_functions: The names of those terms, in the same order.
-- predicted_scores: Their scores, in the same order.
-- known_ec: Its loaded EC numbers.
-- known_ko: Its loaded KOs.
-- inferred_product: Its name as `run annotate` inferred it. `description` and `gene` are as they were loaded.
-- product_confidence: The confidence of that name.
-- product_source: The protein that the name came from, and its genome or reference.
-- product_identity: The percent identity with that protein.
-- inferred_gene: Its inferred gene symbol.
-- inferred_ec: Its inferred EC numbers.
-- inferred_ko: Its inferred KOs.
with clustered as (
    -- Every part is grouped by genome and protein, so a filter on either reaches the scans, and a part that a
    -- query does not read is left out of its plan.
    select genome, protein, digest, min(cluster) as cluster
    from clusters
    where run in (select run from runs where is_current)
    group by genome, protein, digest
),

classified as (
    select genome, protein, digest, count(*) as domains,
        list(superfamily order by run, start) filter (superfamily is not null) as superfamilies,
        list(family order by run, start) as families,
        list(description order by run, start) filter (description is not null) as family_names
    from (select * replace (coalesce(family, superfamily) as family) from store.trusted_domains)
    left join store.family_names using (run, family)
    where run in (select run from runs where is_current)
    group by genome, protein, digest
),

matched as (
    select genome, protein, list_sort(list(distinct signature)) as signatures
    from domain_matches
    group by genome, protein
),

changed as (
    select run, genome, protein
    from store.past_genomes
    join store.past_proteins using (genome, version)
    anti join store.proteins using (genome, protein, digest)
),

subgrouped as (
    select genome, protein, max({'is_own': analysis = 'subgroups', 'run': run, 'subgroup': subgroup}) as chosen
    from subgroup_proteins
    join runs using (run)
    anti join changed using (run, genome, protein)
    where is_current
    group by genome, protein
),

profiled as (
    select genome, protein, digest, max({'run': run, 'profile_group': profile_group}) as chosen
    from store.profiled
    join runs using (run)
    where is_current
    group by genome, protein, digest
),

known as (
    select genome, protein, list_sort(list({'term': term, 'name': coalesce(name, term)})) as found
    from (select distinct genome, protein, term from annotations where kind = 'go')
    left join terms using (term)
    group by genome, protein
),

catalogued as (
    select genome, protein, list_sort(list(distinct term) filter (kind = 'ec')) as known_ec,
        list_sort(list(distinct term) filter (kind = 'ko')) as known_ko
    from annotations
    where kind in ('ec', 'ko')
    group by genome, protein
),

inferred as (
    select genome, digest,
        min({'name': term, 'confidence': confidence, 'source': source_protein || ' in ' || source_genome, 'identity': identity})
            filter (kind = 'product') as product,
        min(term) filter (kind = 'gene') as inferred_gene,
        list_sort(list(term) filter (kind = 'ec')) as inferred_ec,
        list_sort(list(term) filter (kind = 'ko')) as inferred_ko
    from store.inferred_annotations
    where run in (select run from runs where is_current)
    group by genome, digest
),

likely as not materialized (
    select genome, protein, digest, term, score
    from store.go_protein_scores
    where run in (select run from runs where is_current) and score >= 0.3::float
),

implied as (
    select genome, protein, ancestor as term
    from likely
    join store.term_ancestors using (term)
    where is_parent
),

predicted as (
    select genome, protein, digest,
        list_sort(list({'rank': -score, 'term': term, 'name': coalesce(name, term)})) as found
    from likely
    anti join implied using (genome, protein, term)
    left join terms using (term)
    group by genome, protein, digest
)

select
    genome, protein, accession, gene, description, length, is_uncharacterised,
    cluster, domains, superfamilies, families, family_names, signatures,
    subgrouped.chosen.subgroup as subgroup,
    subgrouped.chosen.run as subgroup_run,
    profiled.chosen.profile_group as profile_group,
    [go.term for go in known.found] as known_go,
    [go.name for go in known.found] as known_functions,
    [go.term for go in predicted.found] as predicted_go,
    [go.name for go in predicted.found] as predicted_functions,
    [round(-go.rank::double, 3) for go in predicted.found] as predicted_scores,
    known_ec, known_ko,
    inferred.product.name as inferred_product,
    inferred.product.confidence as product_confidence,
    inferred.product.source as product_source,
    inferred.product.identity as product_identity,
    inferred_gene, inferred_ec, inferred_ko
from store.genome_proteins
left join clustered using (genome, protein, digest)
left join classified using (genome, protein, digest)
left join matched using (genome, protein)
left join subgrouped using (genome, protein)
left join profiled using (genome, protein, digest)
left join known using (genome, protein)
left join predicted using (genome, protein, digest)
left join catalogued using (genome, protein)
left join inferred using (genome, digest)
