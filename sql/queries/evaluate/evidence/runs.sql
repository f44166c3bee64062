-- A run of a cohort that has a model, or a reason why there can be none.
select
    cohort_id,
    model_id,
    embedding_id,
    filter,
    selection as expression,
    recipe_id,
    profile,
    is_control,
    group_name,
    is_compared,
    seed,
    reason,
    model_ids,
    coalesce(is_random_sample, false) as is_in_learning_curve,
    case when is_control then selection_sql end as control_sql,
    coalesce(n_tokens, 0) as n_tokens,
    coalesce(n_tokens_before_min_count, 0) as n_tokens_before_min_count
from internal.cohort_runs
where status != 'waiting'
order by filter, profile, group_name, seed, model_id
