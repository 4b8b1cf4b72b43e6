-- One row for each of $runs: whether it read a protein with the sequence that that has now.
with own as (
    select digest, length from store.proteins where genome = $genome and protein = $protein
),

covering as (
    select run from store.run_versions
    semi join (from store.protein_versions semi join own using (digest) where genome = $genome and protein = $protein)
        using (genome, version)
    union
    -- In format 1, a run of GO lists its genomes only in its own table.
    select run from store.go_genomes anti join store.run_genomes using (run) where genome = $genome
    union
    select substr(source, 10) from store.current_links
    where starts_with(source, 'clusters:') and genome = $genome and protein = $protein
)

select run, is_stale and version is not null as is_stale, run in (from covering) as is_covered, length
from runs, own
where list_contains($runs::varchar[], run)
order by snapshot desc
