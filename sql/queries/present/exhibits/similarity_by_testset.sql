-- Similarity by test set
--
-- Compare Tables 21 to 30 of Milovanović (2023).
select
    filter,
    region,
    testset,
    spearman,
    spearman_sd,
    pearson,
    oov_pct,
    n_pairs,
    common_spearman,
    n_common,
    n_seeds,
    is_synthetic,
    label_columns,
    group_name
from similarity_by_testset
