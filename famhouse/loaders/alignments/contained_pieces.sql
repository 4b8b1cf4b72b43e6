-- Each distinct piece, with the sequences that are it, or that hold it if it has 30 residues or more.
--
-- A sequence offers a word at every 15th residue, and a piece one at each of its first 15, so wherever the piece
-- lies, one pair of words coincides. Only sequences that share a word are compared. Long pieces use long words,
-- which even close relatives seldom share.
with distinct_pieces as (
    select piece, if(strlen(piece) >= 78, 64, 16) as width
    from (select distinct piece from pieces)
),

piece_words as (
    select hash(piece) as piece_hash, hash(substr(piece, unnest(range(1, 16)), width)) as word
    from distinct_pieces
    where strlen(piece) >= 30
),

sequence_words as (
    select digest, hash(substr(sequence, unnest(range(1, strlen(sequence) - width + 2, 15)), width)) as word
    from host_sequences, (select distinct width from distinct_pieces where strlen(piece) >= 30)
),

candidates as (
    select distinct piece_hash, digest
    from sequence_words
    join piece_words using (word)
)

select piece, digest
from candidates
join distinct_pieces on hash(piece) = piece_hash
join host_sequences using (digest)
where contains(sequence, piece)
union all
select piece, digest
from distinct_pieces
join host_sequences on sequence = piece
where strlen(piece) < 30
