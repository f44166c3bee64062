-- Word similarity against tokens, for the random samples of a region: the controls, sample(share)
-- and all_tweets. Each row is a mean over seeds.
--
-- common_spearman is on the n_common pairs that all the larger samples know.
create or replace view learning_curve as
with common as (
    select * from internal.common_by_model
    where study_id = 0 and panel = 'samples' and tier = 1
)

select
    own.region,
    cast(avg(own.n_tokens) as bigint) as n_tokens,
    avg(own.spearman) as spearman,
    stddev_samp(own.spearman) as spearman_sd,
    avg(own.oov_pct) as oov_pct,
    case when count(common.tier) = count(*) then avg(common.spearman) end as common_spearman,
    case when count(common.tier) = count(*) then stddev_samp(common.spearman) end as common_sd,
    min(common.n_pairs) as n_common,
    min(common.items_id) as items_id,
    own.filter,
    count(*) as n_seeds,
    own.testsets,
    own.is_synthetic,
    own.profile,
    own.engine,
    own.settings,
    own.lookup
from internal.model_similarity as own
left join common
    on
        own.model_id = common.model_id
        and own.lookup = common.lookup
        and own.is_synthetic = common.is_synthetic
where
    (own.is_control and not contains(own.filter, '+ general'))
    or (own.engine != 'imported' and regexp_full_match(own.filter, 'all_tweets|sample\([^()]*\)'))
group by all
order by
    own.is_synthetic, own.profile, own.engine, own.settings, own.lookup, own.region,
    avg(own.n_tokens), own.filter, own.testsets
