-- As change_evidence, but from one study's regions and seeds alone.
create or replace view study_change_evidence as
select * from internal.cohort_change_evidence
where study_id is not null
