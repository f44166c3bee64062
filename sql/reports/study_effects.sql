-- As filter_effects, but from one study's filters, regions, seeds and test sets alone.
create or replace view study_effects as
select * from internal.scoped_effects
where study is not null
