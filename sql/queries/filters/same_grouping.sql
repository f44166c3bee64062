-- A stored grouping expression that DuckDB parses as it parses $1, whatever their layout.
with stored as (
    select 'region' as group_by
    union
    select group_by from internal.runs
    union
    select group_by from internal.discovery_runs
)

select min(group_by)
from stored
where
    json_deserialize_sql(json_serialize_sql('select ' || group_by))
    = json_deserialize_sql(json_serialize_sql('select ' || $1))
