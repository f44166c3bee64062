-- A current discovery whose groups may be authors: a group has an author's id, or its name was
-- drawn from a column about authors.
with named as (
    select
        discovery_id,
        group_by,
        struct_extract(unnest(by_group), 'group_name') as group_name
    from discoveries
    where rank = 1 and group_by != 'region'
)

select distinct discovery_id
from named
where
    group_name in (select tweets.user_id from tweets)
    or (
        regexp_matches(group_by, '(?i)user|name|author|handle')
        and not contains(group_by, '''' || group_name || '''')
        and group_name not in ('true', 'false')
    )
