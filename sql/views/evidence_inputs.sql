-- One row is a cohort that has scores on one task with one lookup, with the current stamps of all
-- that its evidence is computed from: the scores together, and each run and each test set.
create or replace view internal.evidence_inputs as
select
    scores_stamp,
    list_sort(
        list(distinct 'run:' || model_id) || list(distinct testset || ':' || testset_stamp)
    ) as stamps,
    list_sort(list(distinct testset)) as testset_names,
    cohort_id,
    lookup,
    task,
    study_id,
    study,
    focus,
    group_by,
    engine,
    any_value(settings) as settings
from internal.cohort_scores
where scores_stamp is not null and status != 'waiting' and in_mean is not false
group by all
