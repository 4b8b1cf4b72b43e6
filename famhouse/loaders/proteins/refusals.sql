-- The first reason, if any, why `new_proteins` cannot be loaded.
with strays as (
    select file, line, format('the sequence of {} holds {}, which is no residue', protein, '`' || stray || '`')
    from new_proteins
    where stray <> ''
),

twice as (
    select later.file, later.line,
        format('{} is the name of two proteins of {}: the other is at line {}', protein, genome, earlier.line)
            || if(earlier.file = later.file, '', ' of ' || earlier.file)
    from (
        select genome, protein, min({'serial': serial, 'line': line, 'file': file}) as earlier,
            max({'serial': serial, 'line': line, 'file': file}) as later
        from new_proteins
        semi join (select genome, protein from new_proteins group by all having count(*) > 1) using (genome, protein)
        group by genome, protein
        -- RefSeq gives identical proteins one identifier, at each of their loci.
        having count(contig) < count(*) or min(digest) <> max(digest)
    )
),

-- Judged over the whole file, since a short peptide can be spelt with ACGT alone.
nucleotides as (
    select file, min(line), $no_genes
    from new_proteins
    group by file
    having sum(length) filter (looks_like_dna) > greatest(0.9 * sum(length), 19)
),

hollow as (
    select file, min(line), 'the file holds no sequences'
    from new_proteins
    group by file
    having sum(length) = 0
),

unplaced as (
    select file, line, format('{} names no organism, so --split cannot give it a genome', protein)
    from new_proteins
    where genome is null
),

-- Strains count as their species. A protein with no accession may have taken its header from a search's best hit.
species as (
    select genome, coalesce(regexp_extract(organism, '^(?:Candidatus )?\S+(?: \S+)?'), 'taxon ' || taxid) as species,
        sum(proteins) as proteins, min(first) as first
    from (
        select genome, organism, taxid, count(*) as proteins, min({'file': file, 'line': line}) as first
        from new_proteins
        where not is_reference and not $is_split and accession is not null and length > 0
        group by all
    )
    where organism is not null or taxid is not null
    group by all
),

mixtures as (
    select arg_min(first, proteins).file, arg_min(first, proteins).line,
        format('these are proteins of {} species, such as {}. ', count(*), array_to_string(min(species, 2), ' and '))
            || 'Load them as a reference with --reference NAME, or as a genome for each organism with --split'
    from species
    group by genome
    having max(proteins) < 0.8 * sum(proteins)
)

from strays union all from twice union all from nucleotides union all from hollow
union all from unplaced union all from mixtures
order by 1, 2
limit 1
