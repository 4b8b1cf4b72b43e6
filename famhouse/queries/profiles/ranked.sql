-- One row per protein or cluster, by how well it follows the trait.
select {named}, score, positives_with, positives, negatives_with, negatives, p_value, q_value, gene, description
from names
join scored_items using (item)
where not $strict or (positives_with = positives and negatives_with = 0)
order by score desc, p_value, name
