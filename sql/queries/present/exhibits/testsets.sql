-- Test sets
--
-- A set that others repeat is left out of the means over sets.
select
    name,
    kind,
    n_items,
    is_synthetic,
    in_mean,
    classifier
from testsets
