-- A filter's word-similarity scores in one region: the mean over its seeds, and their spread.
--
-- Filters are ranked on their common pairs. Those that know too few to take part come last.
create or replace view similarity_by_region as
with means as (
    select
        filter,
        region,
        avg(spearman) as spearman,
        stddev_samp(spearman) as spearman_sd,
        avg(pearson) as pearson,
        avg(oov_pct) as oov_pct,
        avg(common_spearman) as common_spearman,
        stddev_samp(common_spearman) as common_sd,
        avg(common_pearson) as common_pearson,
        min(n_common) as n_common,
        min(items_id) as items_id,
        cast(avg(n_tweets) as bigint) as n_tweets,
        cast(avg(n_tokens) as bigint) as n_tokens,
        count(*) as n_seeds,
        testsets,
        is_synthetic,
        profile,
        engine,
        settings,
        lookup
    from main.similarity_by_model
    group by all
)

select * from means
order by
    is_synthetic asc, engine asc, settings asc, lookup asc, region asc,
    common_spearman desc nulls last, oov_pct asc, filter asc, profile asc, testsets asc
