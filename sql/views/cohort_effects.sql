-- One row is a current row of filter_effects or study_effects. The largest effects come first.
create or replace view internal.cohort_effects as
select
    inputs.study,
    effects.filter,
    case when inputs.group_by = 'region' then effects.group_name end as region,
    effects.* exclude (
        cohort_id, recipe_id, filter, group_name, lookup, model_ids, scores_stamp, input_stamps
    ),
    inputs.engine,
    inputs.settings,
    effects.lookup,
    effects.model_ids,
    inputs.group_by,
    effects.group_name,
    effects.recipe_id,
    effects.cohort_id,
    inputs.study_id
from internal.filter_effects as effects
inner join internal.evidence_inputs as inputs on effects.scores_stamp = inputs.scores_stamp
-- A row that only gives a reason can depend on runs and test sets that have no score.
where list_has_all(inputs.stamps, effects.input_stamps)
order by
    inputs.study asc, inputs.group_by asc, inputs.engine asc, inputs.settings asc,
    effects.lookup asc, effects.profile asc, effects.task desc, effects.is_synthetic asc,
    case when effects.task = 'change' then effects.testsets end asc,
    effects.group_name asc nulls first, effects.effect desc nulls last, effects.filter asc
