-- The best cut of each ranking
--
-- The cut is chosen by looking at the answers, so it flatters; cross_validated_mean does not.
-- Compare Tables 31 and 32 of Milovanović (2023).
select * exclude (model_ids)
from best_splits
