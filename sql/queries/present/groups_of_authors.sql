-- A current discovery whose groups may be authors: a group has an author's id for its name, or its
-- name was drawn from a column that could hold one and it is not known to have several authors.
with each_group as (
    select
        discovery_id,
        group_by,
        unnest(by_group) as own
    from discoveries
    where group_by != 'region'
),

named as (
    select
        discovery_id,
        group_by,
        struct_extract(own, 'group_name') as group_name,
        coalesce(max(struct_extract(own, 'n_authors')), 0) as n_authors
    from each_group
    group by all
)

select distinct discovery_id
from named
where
    group_name in (select tweets.user_id from tweets)
    or (
        n_authors < 3
        and regexp_matches(group_by, '(?i)user_id|extra|text')
        and group_name not in ('true', 'false')
    )
