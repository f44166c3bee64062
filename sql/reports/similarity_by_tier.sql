-- One row is a filter's mean word similarity over seeds, on the pairs that every filter of its
-- group and tier knows. Compare rows only within one group and tier.
--
-- - `tier`: tier 1 has the filters that keep half of the best-covered filter's pairs in common.
--   Each later tier adds filters that know fewer pairs, and scores the earlier filters again.
create or replace view similarity_by_tier as
with by_model as (
    select
        scores.model_id,
        scores.lookup,
        scores.tier,
        scores.items_id,
        sets.is_synthetic,
        avg(scores.spearman order by scores.testset) as spearman,
        avg(scores.pearson order by scores.testset) as pearson,
        cast(sum(scores.n_pairs) as integer) as n_pairs,
        string_agg(scores.testset, ', ' order by scores.testset) as testsets
    from internal.common_scores as scores
    inner join internal.testsets as sets on scores.testset = sets.name
    inner join internal.evidence_inputs as inputs on scores.scores_stamp = inputs.scores_stamp
    where inputs.study_id is null and scores.panel = 'filters'
    group by all
)

select
    runs.filter,
    runs.region,
    common.tier,
    avg(common.spearman) as spearman,
    stddev_samp(common.spearman) as spearman_sd,
    avg(common.pearson) as pearson,
    common.n_pairs,
    common.items_id,
    cast(avg(embeddings.n_tokens) as bigint) as n_tokens,
    count(*) as n_seeds,
    any_value(common.testsets) as testsets,
    common.is_synthetic,
    runs.profile,
    runs.engine,
    any_value(runs.settings) as settings,
    common.lookup,
    runs.group_by,
    runs.group_name,
    runs.recipe_id,
    runs.cohort_id
from by_model as common
inner join internal.labelled_runs as runs on common.model_id = runs.model_id
inner join internal.embeddings as embeddings on runs.content = embeddings.content
group by all
order by
    runs.group_by asc, common.is_synthetic asc, runs.engine asc, any_value(runs.settings) asc,
    common.lookup asc, runs.group_name asc, common.tier asc, round(avg(common.spearman), 12) desc,
    runs.filter asc, runs.profile asc
