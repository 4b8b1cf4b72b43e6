-- One row per sequence that is given and not loaded, cleaned, with what is wrong with it if anything is.
select -1 - serial as digest, name, length, coalesce(mended, sequence) as sequence, line,
    case
        when length = 0 then 'is empty'
        when stray <> '' then format('holds `{}`, which is no residue', stray)
        when looks_like_dna and length > 50 then 'is DNA or RNA: give its protein'
        when length > $longest then format('has over {:,} residues', $longest)
    end as fault
from given
join examined using (serial)
order by serial
