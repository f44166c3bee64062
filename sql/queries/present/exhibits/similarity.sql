-- Similarity by selection
--
-- Selections are ranked by common_spearman, the score on the word pairs that they all know. Larger
-- selections usually rank higher, so the order is not evidence that a filter helps. Compare Table
-- 14 of Milovanović (2023).
select
    filter,
    common_spearman,
    common_sd,
    n_common,
    spearman,
    spearman_sd,
    pearson,
    oov_pct,
    mean_tokens,
    n_seeds,
    regions,
    testsets,
    is_synthetic,
    label_columns
from similarity_by_filter
