-- One row is a study's model and a correlation: the mean over the real, or the synthetic, sets.
--
-- The status is 'scored' only if every set has a score, because a mean over fewer sets could not be
-- compared with the other rows.
create or replace view internal.study_similarity as
with means as (
    select
        study_id,
        position,
        seed,
        group_name,
        is_compared,
        n_tokens,
        is_synthetic,
        task,
        list_sort(list(testset)) as testset_names,
        [avg(spearman order by testset), avg(pearson order by testset)] as scores,
        [avg(common_spearman order by testset), avg(common_pearson order by testset)] as common,
        avg(oov_pct order by testset) as missing_pct,
        cast(sum(n_common) as integer) as n_common,
        min(items_id) as items_id,
        case
            when min(status) != 'trained' then min(status)
            when not bool_and(is_scored) then 'waiting'
            when count(spearman) < count(*) then 'undefined'
            else 'scored'
        end as status
    from internal.testset_similarity
    where in_mean and study_id is not null and panel = 'filters'
    group by all
)

select
    * exclude (scores, common),
    unnest(['spearman', 'pearson']) as metric,
    unnest(['spearman', 'pearson']) as measure,
    unnest(scores) as score,
    unnest(common) as common_score
from means
