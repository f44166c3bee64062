-- A current row of filter_effects or of study_effects. Rows are in order of effect.
create or replace view internal.scoped_effects as
select
    scopes.study,
    effects.* exclude (study_id, testset_stamps)
from internal.filter_effects as effects
inner join internal.scope_contents as scopes on effects.study_id = scopes.study_id
where
    list_has_all(scopes.model_ids, effects.model_ids)
    and list_has_all(scopes.testset_stamps, effects.testset_stamps)
    and effects.lookup = coalesce(scopes.lookup, effects.lookup)
order by
    scopes.study asc, effects.engine asc, effects.settings asc, effects.lookup asc,
    effects.profile asc, effects.task desc, effects.is_synthetic asc, effects.testset_stamps asc,
    effects.region asc nulls first, effects.effect desc nulls last, effects.filter asc
