-- One row per source that was loaded or removed after the snapshot $since and up to $until, with what was done.
select source, case
    when arg_max(is_removal, load) then source || ' was removed'
    when kind = 'genomes' then 'the table ' || parse_filename(arg_max(files[1], load))
    else coalesce('release ' || arg_max_null(release, load) || ' of ', 'a load of ') || source
end as cause
from store.loads
where load > $since and load <= $until
group by source, kind
