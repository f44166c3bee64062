-- How far size alone orders the change scores
--
-- Spearman's correlation between score and tokens. A blank region is all the named ones. Selections
-- share tweets, so the points are not independent.
select
    metric,
    points,
    region,
    spearman,
    n_points,
    testsets,
    is_synthetic,
    study,
    profile,
    engine,
    settings,
    lookup
from size_correlations
where task = 'change' and metric in ('avg', 'diff', 'ratio')
