-- A study's request, with its current answer if it has one.
create or replace view internal.study_runs as
select
    studies.*,
    requests.* exclude (study_id),
    case when studies.group_by = 'region' then requests.group_name end as region,
    recipes.profile,
    recipes.profile_revision,
    runs.embedding_id,
    runs.n_users,
    runs.n_tweets,
    runs.n_documents,
    runs.reason,
    case when runs.embedding_id is not null then runs.model_id end as model_id,
    case
        when runs.embedding_id is not null then 'trained'
        when runs.reason is not null then 'empty'
        else 'waiting'
    end as status
from internal.studies as studies
inner join internal.study_requests as requests on studies.study_id = requests.study_id
inner join internal.recipes as recipes on requests.recipe_id = recipes.recipe_id
left join internal.stamped_runs as runs
    on
        runs.is_current
        and requests.selection = runs.filter
        and studies.group_by = runs.group_by
        and requests.group_name = runs.group_name
        and requests.seed = runs.seed
        and requests.recipe_id = runs.recipe_id
