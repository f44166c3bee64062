-- A filter against random samples of its own size, in one region or, where that is null, overall.
-- The verdicts allow for every filter that the database has controls for.
create or replace view filter_effects as
select * exclude (study, study_id) from internal.cohort_effects
where study_id is null
