-- One row is a length filter in a region, with the length at which it cuts. Table 5 of
-- Milovanović (2023). `statistic` is the `cutoff` before rounding.
create or replace view length_cutoffs as
with users as (
    select
        region,
        min(length) as shortest,
        max(length) as longest,
        avg(length) as mean_length
    from main.tweets
    where user_id is not null
    group by region, user_id
),

of_tweets as (
    select
        region,
        ['length_q25', 'length_q50', 'length_q75', 'length_mean'] as filters,
        quantile_cont(length, [0.25, 0.5, 0.75]) || [avg(length)] as statistics
    from main.tweets
    group by region
),

of_users as (
    select
        region,
        [
            'length_quantile_by_user(0.25)', 'length_quantile_by_user(0.5)',
            'length_quantile_by_user(0.75)', 'length_mean_by_user', 'length_min', 'length_max'
        ] as filters,
        quantile_cont(mean_length, [0.25, 0.5, 0.75])
        || [avg(mean_length), avg(shortest) + 10, avg(longest) - 10] as statistics
    from users
    group by region
),

listed as (
    select * from of_tweets
    union all
    select * from of_users
),

each_filter as (
    select
        region,
        unnest(filters) as filter,
        unnest(statistics) as statistic
    from listed
)

select
    filter,
    region,
    case when filter = 'length_min' then '<=' else '>=' end as keeps,
    cast(round(round(statistic, 6)) as integer) as cutoff,
    statistic
from each_filter
order by filter, region
