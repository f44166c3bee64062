-- Effects of the filters on $task scores
--
-- An effect is a filter's score minus the score of random samples of the same size, and has a 95%
-- interval. Verdicts are corrected for the number of filters, so an interval can exclude zero while
-- the verdict is "no evidence". That verdict does not rule out an effect: the table's column
-- "detectable" says how large an effect could have been missed. $remark
select
    filter,
    region,
    effect,
    low,
    high,
    verdict,
    detectable,
    p_adjusted,
    reason,
    n_items,
    missing_pct,
    control_missing_pct,
    n_seeds,
    regions,
    measure,
    testsets,
    is_synthetic,
    label_columns,
    group_name
from filter_effects
where task = '$task' and (task = 'similarity' or group_name is not null)
