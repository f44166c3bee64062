-- One row is a recipe, with the label that the public views show as `settings`.
--
-- The label names any revision that is older than the newest in the database. Recipes that differ
-- only in their profile have the same cohort_key, as do all imported models.
create or replace view internal.labelled_recipes as
with revisions as (
    select
        *,
        'profile revision '
        || nullif(profile_revision, max(profile_revision) over (partition by profile))
            as old_profile,
        'engine revision '
        || nullif(engine_revision, max(engine_revision) over (partition by engine)) as old_engine
    from internal.recipes
)

select
    * exclude (settings, old_profile, old_engine),
    concat_ws(', ', settings, old_profile, old_engine) as settings,
    concat_ws(
        ' ', engine, engine_revision, old_profile, case when engine != 'imported' then params end
    ) as cohort_key
from revisions
