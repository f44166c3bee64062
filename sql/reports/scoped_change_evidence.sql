-- A current row of change_evidence or of study_change_evidence.
create or replace view internal.scoped_change_evidence as
select
    scopes.study,
    scores.filter,
    scores.focus,
    scores.metric,
    coalesce(scores.accuracy, scores.spearman) as score,
    scores.low,
    scores.high,
    scores.p_value,
    scores.auc,
    max(
        case
            when scores.metric in ('frequency', 'rarity')
                then coalesce(scores.accuracy, scores.spearman)
        end
    ) over comparison as frequency_baseline,
    case when sets.is_graded then 'spearman' else 'accuracy' end as measure,
    sets.is_synthetic,
    scores.* exclude (
        study_id, filter, focus, metric, accuracy, spearman, low, high, p_value, auc, testset_stamp
    )
from internal.change_evidence as scores
inner join internal.scope_contents as scopes on scores.study_id = scopes.study_id
inner join internal.scoped_testsets as sets
    on
        scores.study_id = sets.study_id
        and scores.testset = sets.name
        and scores.testset_stamp = sets.stamp
where
    list_has_all(scopes.model_ids, scores.model_ids)
    and scores.lookup = coalesce(scopes.lookup, scores.lookup)
    and scores.focus = coalesce(scopes.focus, scores.focus)
window
    comparison as (
        partition by scores.study_id, scores.model_ids, scores.focus, scores.testset, scores.lookup
    )
order by
    scopes.study, scores.testset, scores.profile, scores.engine, scores.settings, scores.lookup,
    scores.filter, scores.focus, scores.controls, scores.metric
