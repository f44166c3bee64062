-- A filter's word-similarity scores: the mean over the regions that `regions` names, each counting
-- once. Table 14 of Milovanović (2023).
--
-- `all` and `unknown` have rows of their own, as do regions scored on different test sets. Rows
-- are in order of name, not of score: a model that knows fewer words is scored on easier pairs.
create or replace view similarity_by_filter as
select
    filter,
    avg(spearman) as spearman,
    avg(pearson) as pearson,
    avg(oov_pct) as oov_pct,
    cast(avg(n_tokens) as bigint) as mean_tokens,
    min(n_seeds) as n_seeds,
    string_agg(region, ', ' order by region) as regions,
    testsets,
    is_synthetic,
    profile,
    engine,
    settings,
    lookup
from main.similarity_by_region
group by
    filter, case when region in ('all', 'unknown') then region end,
    testsets, is_synthetic, profile, engine, settings, lookup
order by is_synthetic, profile, engine, settings, lookup, filter, regions
