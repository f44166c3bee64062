-- One row is as in `filter_effects`, but from one study's filters, groups, seeds and sets only.
create or replace view study_effects as
select * from internal.cohort_effects
where study_id is not null
