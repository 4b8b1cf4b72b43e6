-- A trait to ask about: the one with the best follower, the options that name its clusters, and its focus if it has one.
select trait, ['--clusters', parameters ->> 'clusters'], genome
from trait_scores
join runs using (run)
where is_current
order by genome is null, p_value, trait, genome
limit 1
