-- A member of no subfamily stays with its group.
select alignment as hierarchy, member, coalesce(subgroup, 'root') as node, phylum from named
union all
select $run, member, coalesce(subgroup, parent), phylum from named
