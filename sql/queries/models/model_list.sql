-- A model, with the columns that identify it.
select
    model_id,
    filter,
    region,
    profile,
    engine,
    seed,
    settings,
    n_tweets,
    vocab_size,
    is_current,
    group_by,
    group_name
from models
order by model_id
