-- One row is a box plot of the scores of a study's selections that include one filter.
-- Figures 8 and 10 of Milovanović (2023).
--
-- - `low_whisker`, `high_whisker`: the farthest scores within 1.5 box lengths of the box.
-- - `outliers`: the selections beyond the whiskers.
create or replace view combination_spreads as
select * exclude (alone, in_combinations, mean_tokens) from internal.combinations
