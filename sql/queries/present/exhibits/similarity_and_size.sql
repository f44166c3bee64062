-- Similarity against size
--
-- The line joins the random samples. A selection near the line scores as its size alone would
-- predict. Each score uses only the word pairs that its models know, so a small model's score is
-- mostly chance. A selection that has no score on some test set appears only in the table. Compare
-- Figure 9 of Milovanović (2023).
with points as (
    select
        *,
        'selection' as kind
    from similarity_by_region
    union all by name
    select
        *,
        'random sample' as kind
    from learning_curve
)

select
    kind,
    filter,
    region,
    n_tokens,
    spearman,
    oov_pct,
    n_seeds,
    testsets,
    is_synthetic,
    label_columns,
    group_name,
    n_testsets
from points
where spearman is not null
order by
    is_synthetic, engine, settings, lookup, profile, group_by, group_name, testsets, kind, n_tokens,
    filter
