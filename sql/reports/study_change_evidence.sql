-- One row is as in `change_evidence`, but from one study's groups and seeds only.
create or replace view study_change_evidence as
select * from internal.cohort_change_evidence
where study_id is not null
