-- The first reason, if any, why `new_proteins` cannot be loaded.
with strays as (
    select file, line, format('the sequence of {} holds {}, which is no residue', protein, '`' || stray || '`')
    from new_proteins
    where stray <> ''
),

twice as (
    select arg_max(file, line), max(line),
        format('{} is the name of two proteins of {}: the other is at line {}', protein, genome, min(line))
    from new_proteins
    group by genome, protein
    having count(*) > 1
),

-- Judged over the whole file, since a short peptide can be spelt with ACGT alone.
nucleotides as (
    select file, min(line), 'these are nucleotide sequences: load their translations'
    from new_proteins
    group by file
    having sum(length) filter (looks_like_dna) > greatest(0.9 * sum(length), 19)
),

hollow as (
    select file, min(line), 'the file holds no sequences'
    from new_proteins
    group by file
    having sum(length) = 0
)

from strays union all from twice union all from nucleotides union all from hollow
order by 1, 2
limit 1
