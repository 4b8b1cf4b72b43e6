-- Few sequences come twice, so only those are compared with each other.
with repeated as (
    select digest from examined group by digest having count(*) > 1
)

select digest, sequence from cleaned anti join repeated using (digest) where length > 0
union all
select distinct digest, sequence from cleaned semi join repeated using (digest) where length > 0
