-- One row is a random sample of a group, with its size and its mean word similarity over seeds.
-- The random samples are the controls, `sample(share)` and `all_tweets`.
--
-- - `common_spearman`: the score on the `n_common` pairs that all the larger samples know.
create or replace view learning_curve as
select
    region,
    cast(avg(n_tokens) as bigint) as n_tokens,
    avg(spearman) as spearman,
    stddev_samp(spearman) as spearman_sd,
    avg(oov_pct) as oov_pct,
    case when count(n_common) = count(*) then avg(common_spearman) end as common_spearman,
    case when count(n_common) = count(*) then stddev_samp(common_spearman) end as common_sd,
    min(n_common) as n_common,
    min(items_id) as items_id,
    filter,
    count(*) as n_seeds,
    any_value(testsets) as testsets,
    is_synthetic,
    profile,
    engine,
    any_value(settings) as settings,
    lookup,
    group_by,
    group_name,
    testset_names,
    len(testset_names) as n_testsets,
    recipe_id,
    cohort_id
from internal.model_similarity
where panel = 'samples'
group by all
order by
    group_by, is_synthetic, profile, engine, settings, lookup, group_name, n_tokens, filter,
    testsets
