-- Each group's alignment, and the library's members as one set of sequences.
select alignment, member, ordinal, aligned, inserted, sequence from named
union all
select $run, member, row_number() over (order by alignment, ordinal), null, null, sequence from named
