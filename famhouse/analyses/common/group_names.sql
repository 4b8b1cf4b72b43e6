-- One row per new group, with its identifier.
with flows as (
    select label, name, count(*) as members, min(member) as first_member
    from new_groups
    join old_groups using (member)
    group by label, name
),

inherited as (
    select label, name
    from flows
    qualify row_number() over (partition by label order by members desc, first_member) = 1
        and row_number() over (partition by name order by members desc, first_member) = 1
),

last_used as (
    select coalesce(max(regexp_extract(new_group, '\d+$')::bigint), 0) as number
    from store.group_history
    where run = $run and event <> 'renamed' and regexp_full_match(new_group, $prefix || '\d+')
),

numbered as (
    select label, (row_number() over (order by count(*) desc, min(member)) + (from last_used))::varchar as number
    from new_groups
    anti join inherited using (label)
    group by label
)

select label, name from inherited
union all
select label, $prefix || repeat('0', $digits - length(number)) || number from numbered
