-- A study's selection in one region with one pooling on a labelled set: the mean over its seeds.
-- Table 6 and Figure 1 of Li et al. (2017).
create or replace view study_classification as
with places as (
    select distinct
        requests.study_id,
        requests.filter,
        recipes.profile,
        requests.position
    from internal.study_requests as requests
    inner join internal.recipes as recipes on requests.recipe_id = recipes.recipe_id
)

select
    studies.study,
    places.position,
    scores.* exclude (study_id)
from internal.scoped_classification as scores
inner join internal.studies as studies on scores.study_id = studies.study_id
inner join places
    on
        scores.study_id = places.study_id
        and scores.filter = places.filter
        and scores.profile = places.profile
order by
    studies.study, scores.engine, scores.settings, scores.testset, places.position, scores.region,
    scores.pooling
