-- One row per macro or type that the user has created. Built-in macros have the comment $1.
select system.main.lower(function_name) as name
from duckdb_functions()
where not internal and comment is distinct from $1
union
select system.main.lower(type_name) as name
from duckdb_types()
where not internal
