-- Cut-offs of the length filters
--
-- "statistic" is the cut-off before rounding. Compare Table 5 of Milovanović (2023).
select *
from length_cutoffs
