-- The size of each selection
--
-- n_tokens counts only the words that reach the minimum count. Each number is a mean over the
-- seeds. Compare Tables 9 to 13 of Milovanović (2023).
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
    any_value(settings) as settings,
    group_by,
    group_name,
    cohort_id
from models
where is_current and not is_control
group by all
order by engine, settings, profile, group_by, filter, group_name
