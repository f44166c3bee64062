-- A current row of change_evidence or of study_change_evidence.
create or replace view internal.scoped_change_evidence as
select
    studies.study,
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
inner join internal.scoped_testsets as sets
    on
        scores.study_id = sets.study_id
        and scores.testset = sets.name
        and scores.testset_stamp = sets.stamp
left join internal.studies as studies on scores.study_id = studies.study_id
semi join internal.current_evidence as evidence
    on
        scores.study_id = evidence.study_id
        and scores.engine = evidence.engine
        and scores.settings = evidence.settings
        and scores.lookup = evidence.lookup
        and evidence.task = 'change'
window
    comparison as (
        partition by scores.study_id, scores.model_ids, scores.focus, scores.testset, scores.lookup
    )
order by
    studies.study, scores.testset, scores.profile, scores.engine, scores.settings, scores.lookup,
    scores.filter, scores.focus, scores.controls, scores.metric
