-- The run's history, with this result's events added. Every identifier ever given appears as a `new_group`.
with history as (
    select generation, event, old_group, new_group, members from store.group_history where run = $run
),

flows as (
    select old_groups.name as old_group, named.name as new_group, count(*) as members
    from (from new_groups join group_names using (label)) as named
    full join old_groups using (member)
    group by all
),

moves as (
    select * from flows where old_group is not null and new_group is not null
),

events as (
    select if(old_group in (select name from group_names), 'split', 'merged') as event, *
    from moves
    where old_group <> new_group
    union all
    select 'created', * from flows anti join moves using (new_group) where old_group is null
    union all
    select 'retired', * from flows anti join moves using (old_group) where new_group is null
)

select * from history
union all
select (select coalesce(max(generation), 0) + 1 from history), * from events
