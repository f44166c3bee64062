-- Delete the scores on test sets that have since been dropped or replaced.
delete from internal.similarity_scores
where testset || ':' || testset_stamp not in (
    select sets.name || ':' || sets.stamp from internal.testsets as sets
);

delete from internal.discovery_scores
where testset || ':' || testset_stamp not in (
    select sets.name || ':' || sets.stamp from internal.testsets as sets
);

delete from internal.change_scores
where testset || ':' || testset_stamp not in (
    select sets.name || ':' || sets.stamp from internal.testsets as sets
);

delete from internal.classification_scores
where testset || ':' || testset_stamp not in (
    select sets.name || ':' || sets.stamp from internal.testsets as sets
);

delete from internal.classification_baselines
where testset || ':' || testset_stamp not in (
    select sets.name || ':' || sets.stamp from internal.testsets as sets
);
