-- A test set, and whether means over similarity sets count it.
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
