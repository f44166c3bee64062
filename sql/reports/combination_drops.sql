-- What a filter's score loses in combination. Table 16 of Milovanović (2023), which uses Pearson.
--
-- As there, the filter alone is one of the selections that the drop is divided among.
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
