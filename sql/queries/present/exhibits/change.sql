-- Semantic change by selection and metric
--
-- Each score is a mean over the seeds. best_split_tuned is too optimistic, because its threshold is
-- chosen with the gold labels. best_split_cv is the cross-validated version. Compare Tables 17, 19
-- and 20 of Milovanović (2023).
select * exclude (group_names, can_have_control)
from change_by_filter
