-- The proteins as they were read, with their clean sequences.
create or replace temp view cleaned as
select * replace (coalesce(mended, sequence) as sequence) from raw_proteins join examined using (serial)
