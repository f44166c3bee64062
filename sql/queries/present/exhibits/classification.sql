-- Accuracy on labelled tweets
--
-- The chart is of mean pooling. Its 95% intervals cover the choice of test tweets, and not the
-- seed. A bag of words needs no vectors. Compare Table 6 and Figure 1 of Li et al. (2017).
select * exclude (model_ids)
from classification_by_filter
