-- One row per evaluation of subgroups against labels.
select run, subgroups_run, members, unlabelled, subgroups, labels, ari, purity, homogeneity, completeness, v_measure
from store.subgroup_scores
