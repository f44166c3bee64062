-- One row is a study's model and a correlation: the mean over the real, or the synthetic, sets.
--
-- The status is 'scored' only if every set has a score, because a mean over fewer sets could not be
-- compared with the other rows.
create or replace view internal.study_similarity as
select
    study_id,
    position,
    seed,
    group_name,
    is_compared,
    n_tokens,
    all_testset_names as testset_names,
    is_synthetic,
    'similarity' as task,
    unnest(['spearman', 'pearson']) as metric,
    unnest(['spearman', 'pearson']) as measure,
    unnest([spearman, pearson]) as score,
    unnest([common_spearman, common_pearson]) as common_score,
    all_sets_oov_pct as missing_pct,
    n_common,
    items_id,
    case
        when models.status != 'trained' then models.status
        when n_scored < len(all_testset_names) then 'waiting'
        when coalesce(len(models.testset_names), 0) < n_scored then 'undefined'
        else 'scored'
    end as status
from internal.model_similarity as models
where study_id is not null and panel = 'filters'
