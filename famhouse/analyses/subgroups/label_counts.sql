-- How many members of each subgroup have each label.
select subgroup, is_dropout, label, count(*) as members
from subgroups
join labelled using (member)
where run = $run and label is not null
group by all
