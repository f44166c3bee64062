-- Test sets
--
-- A similarity set that duplicates other sets is left out of the means over sets (in_mean is
-- false).
select
    name,
    kind,
    n_items,
    is_synthetic,
    in_mean,
    classifier
from testsets
