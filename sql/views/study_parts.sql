-- One row is a filter, with the score of one selection of a study that includes the filter.
--
-- Filters that the study never combines are left out. So are selections that have general text or
-- parameters of their own.
create or replace view internal.study_parts as
with each_part as (
    select
        * exclude (filter, parts),
        filter as selection,
        unnest(parts) as filter
    from main.study_scores
    where not has_own_params and not list_contains(parts, 'general')
)

select *
from each_part
qualify max(level) over (partition by study_id, recipe_id, filter) > 1
