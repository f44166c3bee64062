-- One row is a baseline, 'majority' or 'bag_of_words', under a profile on a classification set.
--
-- Only the profile's newest revision is here. `classification_scores` has each model's baselines.
create or replace view classification_baselines as
select baselines.* exclude (is_right, testset_stamp, profile_revision)
from internal.classification_baselines as baselines
inner join internal.testsets as sets
    on baselines.testset = sets.name and baselines.testset_stamp = sets.stamp
qualify
    baselines.profile_revision
    = max(baselines.profile_revision) over (partition by baselines.testset, baselines.profile)
order by baselines.testset, baselines.profile, baselines.baseline
