-- One row is a model and a pooling on a classification set, with two baselines for comparison.
--
-- - `precision`, `recall`, `f1`: means over the classes, weighted by their sizes.
-- - `low`, `high`: the accuracy's 95% interval. It covers the choice of test texts, not the seed.
-- - `n_unknown`, `oov_pct`: the texts with no known word, and the percentage of unknown tokens.
-- - `costs`: the regularisation parameter C that was chosen in each fold.
-- - `majority`: the accuracy of giving every text the most common training label.
-- - `bag_of_words`: the accuracy of a linear classifier on the texts' words, without vectors.
create or replace view classification_scores as
with baselines as (
    select
        testset,
        testset_stamp,
        profile,
        profile_revision,
        min(accuracy) filter (where baseline = 'majority') as majority,
        min(accuracy) filter (where baseline = 'bag_of_words') as bag_of_words
    from internal.classification_baselines
    group by all
)

select
    scores.* exclude (is_right, testset_stamp),
    baselines.majority,
    baselines.bag_of_words,
    sets.classifier,
    sets.is_synthetic,
    runs.is_current and sets.name is not null as is_current
from internal.classification_scores as scores
inner join internal.stamped_runs as runs on scores.model_id = runs.model_id
left join baselines
    on
        scores.testset = baselines.testset
        and scores.testset_stamp = baselines.testset_stamp
        and runs.profile = baselines.profile
        and runs.profile_revision = baselines.profile_revision
left join internal.testsets as sets
    on scores.testset = sets.name and scores.testset_stamp = sets.stamp
