-- One row per rule, with its number of tweets at each level. n_noise and n_tweets are totals.
with judged as materialized (
    select * exclude (measure) from noise_levels
    where level is distinct from 'normal'
),

noise as (
    select tweet_key
    from judged
    where level is not null
    group by tweet_key
    having is_noise(count_if(level = 'noisy'), count_if(level = 'suspicious'))
)

select
    rules.rule,
    rules.suspicious,
    rules.noisy,
    count(judged.tweet_key) filter (where judged.level = 'suspicious') as n_suspicious,
    count(judged.tweet_key) filter (where judged.level = 'noisy') as n_noisy,
    count(judged.tweet_key) filter (where judged.level is null) as n_abstained,
    rules.measure,
    (select count(*) from noise) as n_noise,
    (select count(*) from tweets) as n_tweets
from noise_rules as rules
left join judged on rules.rule = judged.rule
group by rules.rule, rules.suspicious, rules.noisy, rules.measure
order by rules.rule
