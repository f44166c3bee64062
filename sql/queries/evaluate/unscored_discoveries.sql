-- A current discovery, and a change set that it has no score on with the lookup $1.
select
    runs.discovery_id,
    runs.profile,
    runs.profile_revision,
    sets.name
from internal.stamped_discoveries as runs
cross join internal.testsets as sets
anti join internal.discovery_scores as scores
    on
        runs.discovery_id = scores.discovery_id
        and sets.name = scores.testset
        and sets.stamp = scores.testset_stamp
        and scores.lookup = $1
where runs.is_current and sets.kind = 'change'
order by runs.discovery_id, sets.name
