-- The best threshold for each ranking
--
-- The threshold is chosen with the gold labels, so tuned_accuracy, tuned_sum and tuned_mean are too
-- optimistic. cross_validated_mean does not have this bias. Compare Tables 31 and 32 of Milovanović
-- (2023).
select * exclude (model_ids)
from best_splits
