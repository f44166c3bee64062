-- A recipe, with the label that the public views show as `settings`.
--
-- The label names any revision that is older than the newest in the database. So no two recipes
-- have the same profile, engine and label, and results of two revisions are never grouped together.
create or replace view internal.labelled_recipes as
select
    * exclude (settings),
    concat_ws(
        ', ',
        settings,
        case
            when profile_revision < max(profile_revision) over (partition by profile)
                then 'profile revision ' || profile_revision
        end,
        case
            when engine_revision < max(engine_revision) over (partition by engine)
                then 'engine revision ' || engine_revision
        end
    ) as settings
from internal.recipes
