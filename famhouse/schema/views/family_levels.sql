-- One row per run, domain and node on the way from its superfamily down to its family.
-- level: 1 just below the superfamily, and one more at each step down.
-- node: The node.
-- confidence: The calibrated probability that the domain belongs under the node, given the superfamily.
-- name: The node's name in words, if its hierarchy gives one.
with levels as (
    select
        run, genome, protein, start, stop, superfamily,
        unnest(range(1, len(lineage) + 1)) as level, unnest(lineage) as node, unnest(confidences) as confidence
    from store.family_domains
    join store.protein_versions using (digest)
    semi join store.run_versions using (run, genome, version)
)

select *
from levels
left join (select run, family as node, description as name from store.family_names) using (run, node)
