-- One row is a filter's effect relative to its controls, which are random samples of the same size.
--
-- - `region`, `group_name`: the group or, for change, the focus. Null is the mean over `regions`.
-- - `effect`, `low`, `high`: `score - control_score` on `n_items` items, and its 95% interval.
-- - `verdict`: 'helps', 'hurts' or 'no evidence'. Where it is null, `reason` says why.
-- - `p_adjusted`: `p_value` corrected for the `n_compared` effects that are judged together.
-- - `detectable`: the true effect that would get a verdict four times in five. `detectable_limit`
--   is roughly what that would be with unlimited seeds.
-- - `missing_pct`, `control_missing_pct`: the percentage of test items that the models lack.
create or replace view filter_effects as
select * exclude (study, study_id) from internal.cohort_effects
where study_id is null
