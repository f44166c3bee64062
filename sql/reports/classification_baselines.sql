-- The 'majority' class, or a 'bag_of_words' under a profile, on a current classification set.
create or replace view classification_baselines as
select baselines.* exclude (is_right, testset_stamp)
from internal.classification_baselines as baselines
inner join internal.testsets as sets
    on baselines.testset = sets.name and baselines.testset_stamp = sets.stamp
order by baselines.testset, baselines.profile, baselines.baseline
