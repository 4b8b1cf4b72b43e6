-- One row per group, with a digest of all that its results depend on.
select
    parent,
    md5(
        $settings || parent
        || list((member, digest, start, stop, genome, phylum) order by member, genome, protein)::varchar
    ) as fingerprint
from pieces
left join genomes using (genome)
group by parent
