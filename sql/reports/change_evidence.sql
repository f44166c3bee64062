-- One row is a filter's score on one change metric, after each word's distances are averaged over
-- seeds. The columns that it shares with `change_scores` have the same meanings.
--
-- - `frequency_baseline`: the better of the scores of the metrics `frequency` and `rarity`.
create or replace view change_evidence as
select * exclude (study, study_id) from internal.cohort_change_evidence
where study_id is null
