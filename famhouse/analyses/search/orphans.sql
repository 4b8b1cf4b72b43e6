-- The sequences of a search, with only those in focus that have no homologue in another genome.
with placed as (
    select distinct digest, genome from scope
),

conserved as (
    select query as digest
    from store.searched_hits
    join placed as ours on ours.digest = query
    join placed as theirs on theirs.digest = subject
    where hit_set = $standard and ours.genome <> theirs.genome
)

select * replace (is_focus and digest not in (from conserved) as is_focus) from wanted
