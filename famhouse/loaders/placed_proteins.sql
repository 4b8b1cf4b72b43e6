-- The cleaned proteins, each with its file's source and genome.
create or replace temp view new_proteins as
select * from cleaned join places using (place)
