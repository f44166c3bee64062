-- A model, with what tells it from the others.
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
    is_current
from models
order by model_id
