-- A hash of all the evidence of each sequence besides its hits. It is only compared with the last run's, so a new
-- hash function in DuckDB costs no more than scoring again.
with facts as (
    select digest, hash(kind, term) as fact from features
    union all
    select distinct digest, hash(name) from families
    union all
    select own.digest, hash(other.digest, strength)
    from partners
    join corpus as own using (number)
    join corpus as other on other.number = partner
)

select digest, bit_xor(hash(fact)) as own from facts group by digest
