-- Test sets
--
-- A similarity set that duplicates other sets is left out of the means over sets (in_mean is
-- false).
select * exclude (origin)
from testsets
