-- User-defined filters
select
    name,
    source
from filter_definitions
where not is_built_in
order by name
