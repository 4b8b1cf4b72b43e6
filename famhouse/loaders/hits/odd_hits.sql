-- Whether a file's hits have a name with quotes or blanks around it, an empty cell or an impossible number.
-- Parquet's own statistics tell of the numbers, so that the rows need not be read again.
with ranges as (
    select path_in_schema as field, stats_null_count as empty,
        try_cast(stats_min_value as double) as low, try_cast(stats_max_value as double) as high
    from statistics
    where path_in_schema in $fields
)

select exists (
    from ranges
    where empty > 0
        or field not in ('query', 'subject') and not coalesce(low >= 0 and isfinite(high), false)
        or field = 'identity' and high > 100
) or exists (
    from hit_names
    where file = $file and regexp_matches(name, '^[\s"#\x{feff}]|\s$')
)
