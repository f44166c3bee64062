-- What the built-in filters keep
with used as (
    select unnest(regexp_extract_all(filter, '\w+')) as name
    from models
    where is_current and not is_control
)

select
    name,
    regexp_extract(source, '^-- (.*)', 1) as keeps
from filter_definitions
where is_built_in and name in (select used.name from used)
order by name
