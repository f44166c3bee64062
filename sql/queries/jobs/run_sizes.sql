-- A run's tweets, and its tokens before the minimum count where it has a model or no tweets.
select
    runs.model_id,
    runs.n_tweets,
    case
        when runs.n_tweets + runs.n_documents = 0 then 0 else embeddings.n_tokens_before_min_count
    end as n_tokens
from internal.runs as runs
left join internal.embeddings as embeddings on runs.content = embeddings.content
