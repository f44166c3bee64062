-- One row is a run, current or not, with its recipe and the cohort that it is in outside studies.
create or replace view internal.labelled_runs as
select
    runs.*,
    recipes.* exclude (recipe_id, cohort_key),
    left(md5(recipes.cohort_key || ' ' || runs.group_by), 16) as cohort_id,
    runs.control_of is not null as is_control,
    case when runs.group_by = 'region' then runs.group_name end as region,
    -- The pooled tweets and the tweets with no region are not compared with other groups.
    runs.group_by != 'region' or runs.group_name not in ('all', 'unknown') as is_compared
from internal.runs as runs
inner join internal.labelled_recipes as recipes on runs.recipe_id = recipes.recipe_id
