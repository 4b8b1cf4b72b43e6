-- Some rows of `model_hits` by sequence, each with its model's name and the residues that it aligns.
select
    digest, name, start, model_start, path, substr(sequence, start, length(replace(path, 'D', ''))) as residues,
    bits, sequence_bits
from {}
join library using (model)
join batch using (digest)
order by digest
