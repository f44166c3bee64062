-- One row is a row of `combination_scores`, with how much the filter's score drops in combinations.
-- Table 16 of Milovanović (2023), which uses Pearson's correlation.
--
-- - `total_drop`, `drop_per_selection`: `alone - in_combinations`, and that divided by `n_scored`.
create or replace view combination_drops as
select
    study,
    task,
    metric,
    filter,
    region,
    alone - in_combinations as total_drop,
    (alone - in_combinations) / n_scored as drop_per_selection,
    * exclude (study, task, metric, filter, region, mean_tokens)
from main.combination_scores
order by study, group_by, engine, settings, task, testsets, metric, profile, filter, group_name
