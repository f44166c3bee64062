-- How much each selection keeps
--
-- Tokens are those of the words that reach the minimum count, as a mean over the seeds. Compare
-- Tables 9 to 13 of Milovanović (2023).
select
    filter,
    region,
    cast(avg(n_users) as bigint) as n_users,
    cast(avg(n_tweets) as bigint) as n_tweets,
    cast(avg(n_documents) as bigint) as n_documents,
    cast(avg(n_tokens) as bigint) as n_tokens,
    cast(avg(vocab_size) as bigint) as vocab_size,
    avg(seconds) as seconds,
    count(*) as n_seeds,
    profile,
    engine,
    settings
from models
where is_current and not is_control
group by filter, region, profile, engine, settings
order by engine, settings, profile, filter, region
