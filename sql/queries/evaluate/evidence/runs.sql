-- A run that may be compared, with its sizes.
select
    runs.study_id,
    runs.model_id,
    runs.embedding_id,
    runs.filter,
    runs.is_control,
    runs.region,
    runs.profile,
    runs.engine,
    runs.settings,
    runs.seed,
    runs.reason,
    case when runs.is_control then runs.selection_sql end as draw,
    coalesce(embeddings.n_tokens, 0) as n_tokens,
    coalesce(embeddings.n_tokens_before_min_count, 0) as n_tokens_before_min_count
from internal.scoped_runs as runs
left join internal.embeddings as embeddings on runs.embedding_id = embeddings.embedding_id
order by runs.study_id, runs.filter, runs.profile, runs.region, runs.seed, runs.model_id
