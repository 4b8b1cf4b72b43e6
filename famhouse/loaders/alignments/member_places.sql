-- Where each row lies in its proteins. Of several copies of a repeat, the row's name may say which is meant.
with holding as (
    select source, alignment, member, genome, protein, piece, named_start, sequence as whole
    from pieces
    join contained using (piece)
    join hosts using (digest)
    join host_sequences using (digest)
    union
    select source, alignment, member, genome, protein, piece, named_start, whole
    from named
    where contains(whole, piece)
),

started as (
    select *,
        if(named_start > 0 and substr(whole, named_start, strlen(piece)) = piece, named_start, instr(whole, piece))
            as start
    from holding
)

select source, alignment, member, genome, protein, start, start + strlen(piece) - 1 as stop from started
union all
select * from trimmed
