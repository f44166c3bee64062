-- Semantic change by selection and metric
--
-- Means over the seeds. best_split_tuned is chosen by looking at the answers, so it flatters;
-- best_split_cv is not. Compare Tables 17, 19 and 20 of Milovanović (2023).
select *
from change_by_filter
