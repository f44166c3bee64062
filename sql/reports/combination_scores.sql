-- One row is a filter of a study, with its score alone and its mean score over the selections that
-- include it. The filter alone is one of those. Tables 15 and 18 of Milovanović (2023).
--
-- - `n_scored`: how many of the `n_selections` have a score. Those without a score are usually the
--   smallest, so the mean is optimistic if any is missing.
-- - `most_missing_pct`: the highest `missing_pct` among the scores.
create or replace view combination_scores as
select * exclude (low_whisker, q25, median, q75, high_whisker, outliers) from internal.combinations
