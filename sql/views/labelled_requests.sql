-- One row is a model that a study asks for, with the study's settings. Each study is a cohort.
create or replace view internal.labelled_requests as
select
    studies.* exclude (params, paper_testsets),
    requests.* exclude (study_id),
    recipes.profile,
    recipes.profile_revision,
    'study ' || studies.study_id as cohort_id,
    recipes.params != studies.params as has_own_params,
    case when studies.group_by = 'region' then requests.group_name end as region,
    studies.group_by != 'region' or requests.group_name not in ('all', 'unknown') as is_compared
from internal.studies as studies
inner join internal.study_requests as requests on studies.study_id = requests.study_id
inner join internal.recipes as recipes on requests.recipe_id = recipes.recipe_id
