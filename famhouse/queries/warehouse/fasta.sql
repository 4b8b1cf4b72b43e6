-- One FASTA record per exported protein.
select concat(
    '>',
    if($with_genome, replace(genome, ' ', '_') || '|', ''),
    translate(
        concat_ws(' ', protein, '[gene=' || gene || ']', '[protein=' || description || ']', '[genome=' || genome || ']'),
        chr(10) || chr(13), '  '
    ),
    chr(10),
    sequence
)
from exported
join store.sequences using (digest)
order by genome, protein
