-- Whether most of the values at the JSON pointer $1 in `extra` belong to a single author each.
with each_value as (
    select
        extra ->> $1 as content,
        min(user_id) = max(user_id) as has_one_author
    from tweets
    where user_id is not null
    group by all
)

select avg(cast(has_one_author as integer)) > 0.5
from each_value
where content is not null
