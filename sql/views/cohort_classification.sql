-- One row is a row of study_classification or, where study_id is null, of classification_by_filter.
create or replace view internal.cohort_classification as
select
    runs.study,
    runs.position,
    scores.testset,
    any_value(runs.filter) as filter,
    runs.region,
    scores.pooling,
    avg(scores.accuracy order by runs.seed) as accuracy,
    stddev_samp(scores.accuracy order by runs.seed) as accuracy_sd,
    avg(scores.low order by runs.seed) as low,
    avg(scores.high order by runs.seed) as high,
    avg(scores.precision order by runs.seed) as precision,
    avg(scores.recall order by runs.seed) as recall,
    avg(scores.f1 order by runs.seed) as f1,
    scores.majority,
    scores.bag_of_words,
    scores.n_tested,
    max(scores.n_unknown) as n_unknown,
    avg(scores.oov_pct order by runs.seed) as oov_pct,
    count(*) as n_seeds,
    scores.classifier,
    scores.is_synthetic,
    runs.profile,
    runs.engine,
    any_value(runs.settings) as settings,
    list_sort(list(runs.model_id)) as model_ids,
    runs.group_by,
    runs.group_name,
    runs.recipe_id,
    runs.cohort_id,
    runs.study_id,
    runs.selection
from main.classification_scores as scores
inner join internal.cohort_runs as runs on scores.model_id = runs.model_id
left join internal.study_testsets as sets
    on runs.study_id = sets.study_id and scores.testset = sets.testset
where
    scores.is_current and not runs.is_control
    and runs.study_id is not distinct from sets.study_id
group by all
