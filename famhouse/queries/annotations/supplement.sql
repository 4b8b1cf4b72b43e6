-- One row per protein, in the order of its genome where that is known.
with places as (
    select genome, protein, min({'contig': contig, 'start': start, 'stop': stop, 'strand': strand, 'tag': locus_tag}) as place
    from genes
    group by genome, protein
),

chosen as (
    select * from protein_summary where len($genomes::varchar[]) = 0 or list_contains($genomes, genome)
)

select genome, protein, accession, place.tag as locus_tag, place.contig, place.start, place.stop, place.strand, length,
    gene, description,
    array_to_string(columns('^known_(ec|ko|go)$'), '; '),
    inferred_product, product_confidence, product_source, product_identity, inferred_gene,
    array_to_string(columns('^(inferred_ec|inferred_ko|predicted_(go|functions|scores)|families|family_names|signatures)$'), '; '),
    cluster, subgroup
from chosen
left join places using (genome, protein)
order by genome, place.contig, place.start, protein
