-- One row is a model that a study asks for, with its current run if there is one.
create or replace view internal.study_runs as
select * from internal.cohort_runs
where study_id is not null and not is_control
