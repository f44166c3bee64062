-- A current row of filter_effects or of study_effects. Rows are in order of effect.
create or replace view internal.scoped_effects as
select
    scopes.study,
    effects.* exclude (study_id, testset_stamps)
from internal.filter_effects as effects
inner join internal.scope_contents as scopes on effects.study_id = scopes.study_id
semi join internal.current_evidence as evidence
    on
        effects.study_id = evidence.study_id
        and effects.engine = evidence.engine
        and effects.settings = evidence.settings
        and effects.lookup = evidence.lookup
        and effects.task = evidence.task
-- A row that only gives a reason may rest on runs and test sets that have no score.
where
    list_has_all(scopes.model_ids, effects.model_ids)
    and list_has_all(scopes.testset_stamps, effects.testset_stamps)
order by
    scopes.study asc, effects.engine asc, effects.settings asc, effects.lookup asc,
    effects.profile asc, effects.task desc, effects.is_synthetic asc, effects.testset_stamps asc,
    effects.region asc nulls first, effects.effect desc nulls last, effects.filter asc
