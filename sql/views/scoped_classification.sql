-- A row of study_classification or, with a study_id of 0, of classification_by_filter.
--
-- low and high are the means of the seeds' own, and cover the choice of test texts alone.
create or replace view internal.scoped_classification as
select
    runs.study_id,
    scores.testset,
    runs.filter,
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
    runs.settings,
    list_sort(list(runs.model_id)) as model_ids
from main.classification_scores as scores
inner join internal.scoped_runs as runs on scores.model_id = runs.model_id
inner join internal.scoped_testsets as sets
    on runs.study_id = sets.study_id and scores.testset = sets.name
where scores.is_current and not runs.is_control
group by all
