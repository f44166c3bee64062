-- Cut-offs of the length filters
--
-- The column statistic has the cut-off before rounding. Compare Table 5 of Milovanović (2023).
select *
from length_cutoffs
