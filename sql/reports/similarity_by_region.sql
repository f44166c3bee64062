-- A filter's word-similarity scores in one region: the mean over its seeds.
create or replace view similarity_by_region as
select
    filter,
    region,
    avg(spearman) as spearman,
    avg(pearson) as pearson,
    avg(oov_pct) as oov_pct,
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
order by is_synthetic, profile, engine, settings, lookup, filter, region, testsets
