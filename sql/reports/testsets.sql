-- One row is a test set.
--
-- - `in_mean`: false for a similarity set that means leave out, because other sets hold its pairs.
create or replace view testsets as
select
    name,
    kind,
    n_items,
    is_synthetic,
    in_mean,
    classifier,
    origin
from internal.cohort_testsets
where study_id is null
order by kind, name
