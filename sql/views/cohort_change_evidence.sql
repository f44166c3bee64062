-- One row is a current row of change_evidence or study_change_evidence.
create or replace view internal.cohort_change_evidence as
select
    inputs.study,
    evidence.* exclude (cohort_id, recipe_id, lookup, model_ids, scores_stamp),
    inputs.engine,
    inputs.settings,
    evidence.lookup,
    evidence.model_ids,
    inputs.group_by,
    evidence.recipe_id,
    evidence.cohort_id,
    inputs.study_id
from internal.change_evidence as evidence
inner join internal.evidence_inputs as inputs on evidence.scores_stamp = inputs.scores_stamp
order by
    inputs.study, inputs.group_by, evidence.testset, evidence.profile, inputs.engine,
    inputs.settings, evidence.lookup, evidence.filter, evidence.focus, evidence.controls,
    evidence.metric
