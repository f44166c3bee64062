-- Accuracy on labelled tweets
--
-- The chart shows mean pooling. Its 95% intervals allow for the choice of test tweets, but not for
-- the seed. The bag of words and the majority class are baselines that use no vectors. Compare
-- Table 6 and Figure 1 of Li et al. (2017).
select * exclude (model_ids)
from classification_by_filter
