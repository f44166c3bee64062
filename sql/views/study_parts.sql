-- A filter, and the score of one selection of a study that it is in, alone or with others.
-- Filters that the study never combines are left out, as are selections with general text or
-- with parameters of their own.
create or replace view internal.study_parts as
with each_part as (
    select
        * exclude (filter, parts),
        filter as selection,
        unnest(parts) as filter
    from main.study_scores
    where not ends_with(filter, ']') and not list_contains(parts, 'general')
)

select *
from each_part
qualify max(level) over (partition by study, engine, settings, profile, filter) > 1
