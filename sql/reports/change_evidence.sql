-- A filter's score on one change metric when each word's distances are averaged over the seeds,
-- with its interval, its p-value against a random ranking, and what frequency alone scores.
create or replace view change_evidence as
select * exclude (study, study_id) from internal.cohort_change_evidence
where study_id is null
