-- Each sequence's nearest proteins, and the cluster of the nearest that has one, if that covers half of both.
with ranked as (
    select query, genome, protein, description, identity, evalue, bitscore, proteins.digest as subject,
        (query_stop - query_start + 1) / sequences.length as coverage,
        (subject_stop - subject_start + 1) / proteins.length as subject_coverage,
        row_number() over (partition by query order by bitscore desc, is_reference, genome, protein) as rank
    from found
    join sequences on sequences.digest = query
    join store.proteins as proteins on proteins.digest = subject
),

others as (
    select query, list(format('{} in {} ({:.0f}%)', protein, genome, identity) order by rank) as next_nearest
    from ranked
    where rank between 2 and 5
    group by query
),

grouped as (
    select query, arg_min(cluster, rank) as orthogroup
    from ranked
    join (from clusters where run in (select run from runs where is_current)) as members using (genome, protein)
    where members.digest = subject and least(coverage, subject_coverage) >= 0.5
    group by query
)

select digest, name as sequence, length, genome as nearest_genome, protein as nearest, description as nearest_description,
    round(identity::double, 1) as identity, round(coverage, 3) as coverage, evalue, next_nearest, orthogroup
from sequences
left join (from ranked where rank = 1) as best on best.query = digest
left join others on others.query = digest
left join grouped on grouped.query = digest
