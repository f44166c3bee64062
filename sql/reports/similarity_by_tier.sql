-- A filter's word-similarity scores on the pairs that every filter of its region and tier knows:
-- the mean over its seeds. Compare rows only within one region and tier.
--
-- Tier 1 has the filters that leave half of the best-covered one's pairs in common. Each later tier
-- adds some that know fewer, and scores all the earlier ones again.
create or replace view similarity_by_tier as
select
    models.filter,
    models.region,
    common.tier,
    avg(common.spearman) as spearman,
    stddev_samp(common.spearman) as spearman_sd,
    avg(common.pearson) as pearson,
    common.n_pairs,
    common.items_id,
    cast(avg(models.n_tokens) as bigint) as n_tokens,
    count(*) as n_seeds,
    common.testsets,
    common.is_synthetic,
    models.profile,
    models.engine,
    models.settings,
    common.lookup
from internal.common_by_model as common
inner join main.models as models on common.model_id = models.model_id
where common.study_id = 0 and common.panel = 'filters'
group by all
order by
    common.is_synthetic asc, models.engine asc, models.settings asc, common.lookup asc,
    models.region asc, common.tier asc, round(avg(common.spearman), 12) desc,
    models.filter asc, models.profile asc
