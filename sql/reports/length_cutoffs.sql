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

statistics as (
    select
        region,
        unnest(['length_q25', 'length_q50', 'length_q75', 'length_mean']) as filter,
        unnest(quantile_cont(length, [0.25, 0.5, 0.75]) || [avg(length)]) as statistic
    from main.tweets
    group by region
    union all
    select
        region,
        unnest([
            'length_quantile_by_user(0.25)', 'length_quantile_by_user(0.5)',
            'length_quantile_by_user(0.75)', 'length_mean_by_user', 'length_min', 'length_max'
        ]) as filter,
        unnest(
            quantile_cont(mean_length, [0.25, 0.5, 0.75])
            || [avg(mean_length), avg(shortest) + 10, avg(longest) - 10]
        ) as statistic
    from users
    group by region
)

select
    filter,
    region,
    case when filter = 'length_min' then '<=' else '>=' end as keeps,
    cast(round(round(statistic, 6)) as integer) as cutoff,
    statistic
from statistics
order by filter, region
