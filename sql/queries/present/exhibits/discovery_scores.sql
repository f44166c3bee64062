-- Discoveries on the change test sets
--
-- Each discovery's ranking of the test words is scored against the gold labels.
select
    scores.discovery_id,
    scores.focus,
    scores.testset,
    scores.accuracy,
    scores.spearman,
    scores.low,
    scores.high,
    scores.p_value,
    scores.auc,
    scores.n_words,
    scores.n_missing,
    testsets.is_synthetic,
    scores.controls,
    scores.group_by,
    scores.filter,
    scores.profile,
    scores.settings,
    scores.lookup
from change_scores as scores
inner join testsets on scores.testset = testsets.name
where scores.is_current and scores.metric = 'discovery'
order by scores.discovery_id, scores.testset, scores.lookup
