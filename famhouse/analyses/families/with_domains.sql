-- The superfamilies in which domains were found, with those domains. Many are split over rows, to share the work.
with numbered as (
    select *, row_number() over (partition by superfamily order by digest, start, model) // 250 as part
    from found
),

gathered as (
    select
        superfamily, part, sum(length(residues))::bigint as domain_residues,
        list(
            {digest: digest, start: start, model: model, residues: residues, alignments: alignments}
            order by digest, start, model
        ) as domains
    from numbered
    group by superfamily, part
)

select *, residues * domain_residues as cells
from superfamilies
join gathered using (superfamily)
order by superfamily, part
