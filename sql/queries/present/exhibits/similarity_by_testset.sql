-- Similarity by test set
--
-- Compare Tables 21 to 30 of Milovanović (2023).
select * exclude (common_sd, common_pearson, items_id)
from similarity_by_testset
