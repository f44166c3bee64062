-- As filter_effects, but from one study's filters, regions, seeds and test sets alone.
create or replace view study_effects as
select * from internal.cohort_effects
where study_id is not null
