-- The significant features, with their names.
select feature, name, chosen_with, $chosen as chosen, others_with, $others as others,
    (chosen_with / $chosen) / ((chosen_with + others_with) / ($chosen + $others)) as fold, p_value, q_value
from significant
left join names using (feature)
order by p_value, feature
