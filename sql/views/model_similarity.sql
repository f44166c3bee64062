-- One row is a run of a cohort with its mean scores over the real, or the synthetic, similarity
-- sets, and its scores on the common pairs of tier 1.
--
-- The means are over the sets in testset_names, on which the correlation is defined. A run is in
-- the panel 'filters' unless it is a control, and in the panel 'samples' if it is a random sample.
create or replace view internal.model_similarity as
with means as (
    select
        model_id,
        selection,
        any_value(run_name) as filter,
        region,
        avg(spearman order by testset) as spearman,
        avg(pearson order by testset) as pearson,
        avg(oov_pct order by testset) as all_sets_oov_pct,
        coalesce(avg(oov_pct) filter (where spearman is not null), all_sets_oov_pct) as oov_pct,
        list_sort(list(testset) filter (where spearman is not null)) as testset_names,
        list_sort(list(testset)) as all_testset_names,
        count(*) filter (where is_scored) as n_scored,
        n_tweets,
        n_tokens,
        seed,
        is_synthetic,
        profile,
        engine,
        any_value(settings) as settings,
        lookup,
        group_by,
        group_name,
        recipe_id,
        cohort_id,
        study_id,
        position,
        status,
        is_compared,
        is_control,
        is_random_sample,
        can_have_control,
        scores_stamp
    from internal.cohort_scores
    where task = 'similarity' and in_mean and (is_scored or study_id is not null)
    group by all
)

select
    means.*,
    array_to_string(means.testset_names, ', ') as testsets,
    panels.panel,
    common.spearman as common_spearman,
    common.pearson as common_pearson,
    common.n_pairs as n_common,
    common.items_id
from means
inner join (values ('filters'), ('samples')) as panels (panel)
    on if(panels.panel = 'samples', means.is_random_sample, not means.is_control)
left join internal.common_by_model as common
    on
        means.scores_stamp = common.scores_stamp
        and means.model_id = common.model_id
        and means.is_synthetic = common.is_synthetic
        and panels.panel = common.panel
        and common.tier = 1
