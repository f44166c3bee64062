-- One row per view or macro that has the comment $1. `kind` is the keyword for dropping it.
select
    'view' as kind,
    format('"{}"."{}"', schema_name, view_name) as name
from duckdb_views()
where database_name = current_database() and comment = $1
union
select
    case when function_type = 'table_macro' then 'macro table' else 'macro' end as kind,
    format('"{}"."{}"', schema_name, function_name) as name
from duckdb_functions()
where database_name = current_database() and comment = $1
