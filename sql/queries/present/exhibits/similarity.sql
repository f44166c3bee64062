-- Similarity by selection
--
-- Selections are ranked by common_spearman, on the pairs that all of them know. A ranking mostly
-- shows which is bigger. Compare Table 14 of Milovanović (2023).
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
    profile,
    engine,
    settings,
    lookup
from similarity_by_filter
