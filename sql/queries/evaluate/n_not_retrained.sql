-- The number of stale models that have not been replaced by a current run of the same request.
with requests as (
    select filter
    from internal.stamped_runs
    group by filter, group_by, group_name, profile, engine, seed, params
    having
        count(embedding_id) > 0
        and not bool_or(is_current and (embedding_id is not null or reason is not null))
)

select count(*) from requests
